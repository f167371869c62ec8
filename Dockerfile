# Temporal's SDK needs glibc, so the base is not Alpine.
FROM node:24-bookworm-slim AS build
ENV npm_config_update_notifier=false
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
# Temporal's SDK checks certificates against the system's roots.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/examples examples
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/stellwerk
ENV NODE_ENV=production HOST=0.0.0.0 STELLWERK_MONITOR_HOST=0.0.0.0 STELLWERK_MONITOR_PORT=4781
# Otherwise glibc keeps the large blocks that V8's compiler has freed, 50 MiB and more.
ENV MALLOC_MMAP_THRESHOLD_=131072
USER node
EXPOSE 4780 4781
HEALTHCHECK --interval=15s --timeout=10s --start-period=2m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.STELLWERK_MONITOR_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["stellwerk"]
CMD ["api"]
