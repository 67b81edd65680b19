// The only file that knows of Wails. The other side is app/window/bridge.go.

/** A failure as the hub describes it: what went wrong, and what to do next. */
export interface Problem {
  code: string;
  cause: string;
  fix?: string;
  details?: unknown;
}

export interface HubEvent {
  topic: string;
  data?: unknown;
}

export interface Connection {
  state: "connecting" | "connected" | "gone";
  problem?: Problem;
}

interface Bridge {
  Call(name: string, input: unknown): Promise<{ result?: unknown; problem?: Problem }>;
  Connection(): Promise<Connection>;
  Reconnect(): Promise<void>;
  FirstScreen(): Promise<string>;
  PickFiles(title: string): Promise<string[] | null>;
  PickFolder(title: string): Promise<string>;
  SaveText(title: string, fileName: string, text: string): Promise<string>;
  CopyText(text: string): Promise<void>;
  OpenURL(url: string): Promise<void>;
}

interface Signals {
  connection: Connection;
  events: HubEvent[];
  navigate: string;
}

interface Wails {
  go: { window: { Bridge: Bridge } };
  runtime: {
    EventsOn<Name extends keyof Signals>(name: Name, listener: (value: Signals[Name]) => void): () => void;
    OnFileDrop(listener: (x: number, y: number, paths: string[]) => void, onlyOnTargets: boolean): void;
    OnFileDropOff(): void;
  };
}

const wails = window as unknown as Wails;

export const bridge = wails.go.window.Bridge;
export const runtime = wails.runtime;
