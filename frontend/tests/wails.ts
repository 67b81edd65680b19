type Listener = (value: unknown) => void;
type DropListener = (x: number, y: number, paths: string[]) => void;

export interface DropTarget {
  dropFiles?: DropListener;
}

/** Runs in the page, and offers what Wails would, over HTTP to the Go test's bridge. */
export function installWails(): void {
  const signals = new EventSource("/signals");
  const listening = new Promise((resolve) => signals.addEventListener("open", resolve));
  const invoke = async (method: string, args: unknown[]): Promise<unknown> => {
    await listening;
    const response = await fetch(`/bridge/${method}`, { method: "POST", body: JSON.stringify(args) });
    const reply = (await response.json()) as { value?: unknown; error?: string };
    if (reply.error) {
      throw new Error(reply.error);
    }
    return reply.value;
  };
  const Bridge = new Proxy({}, { get: (_, method: string) => (...args: unknown[]) => invoke(method, args) });

  const runtime = {
    EventsOn(name: string, listener: Listener): () => void {
      const hear = (message: MessageEvent<string>): void => {
        const signal = JSON.parse(message.data) as { name: string; value: unknown };
        if (signal.name === name) {
          listener(signal.value);
        }
      };
      signals.addEventListener("message", hear);
      return () => signals.removeEventListener("message", hear);
    },
    OnFileDrop(listener: DropListener): void {
      (window as DropTarget).dropFiles = listener;
    },
    OnFileDropOff(): void {
      (window as DropTarget).dropFiles = undefined;
    },
  };
  Object.assign(window, { go: { window: { Bridge } }, runtime });
}
