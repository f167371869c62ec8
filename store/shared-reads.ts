/**
 * Lets callers who want the same record share a read. Each gets one that began after it asked, so none
 * sees older data than it would alone. They share the result too, and must not change it.
 */
export function sharedReads<Key extends string[], T>(read: (...key: Key) => Promise<T>) {
  const lines = new Map<string, { current: Promise<T>; next?: Promise<T> }>();

  function begin(name: string, key: Key): Promise<T> {
    const line: { current: Promise<T>; next?: Promise<T> } = { current: read(...key) };
    lines.set(name, line);
    const leave = () => line.next ?? lines.delete(name);
    line.current.then(
      () => void leave(),
      () => lines.delete(name),
    );
    return line.current;
  }

  return (...key: Key): Promise<T> => {
    const name = JSON.stringify(key);
    const line = lines.get(name);
    if (!line) return begin(name, key);
    // A failure is an outage. Those in line share it rather than each waiting for a timeout of its own.
    return (line.next ??= line.current.then(() => begin(name, key)));
  };
}
