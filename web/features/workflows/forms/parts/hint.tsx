/** A tool's own words, in which backticks mark a name or an example. */
export function Hint({ text }: { text: string }) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
