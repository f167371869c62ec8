/**
 * Lets callers who want the same record share a read. Each gets one that began after it asked, so none
 * sees older data than it would alone. They share the result too, and must not change it.
 */
export function sharedReads<Key extends string[], T>(read: (...key: Key) => Promise<T>) {
  const queues = new Map<string, { current: Promise<T>; next?: Promise<T> }>();

  function begin(name: string, key: Key): Promise<T> {
    const queue: { current: Promise<T>; next?: Promise<T> } = { current: read(...key) };
    queues.set(name, queue);
    const leave = () => queue.next ?? queues.delete(name);
    queue.current.then(
      () => void leave(),
      () => queues.delete(name),
    );
    return queue.current;
  }

  return (...key: Key): Promise<T> => {
    const name = JSON.stringify(key);
    const queue = queues.get(name);
    if (!queue) return begin(name, key);
    // A failed read means an outage. The queued callers share the failure, so that each need not wait for a timeout.
    return (queue.next ??= queue.current.then(() => begin(name, key)));
  };
}
