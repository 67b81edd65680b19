import { Upload } from "lucide-react";
import { createContext, use, useEffect, useEffectEvent, useState, type ReactNode } from "react";

import { runtime } from "../hub/bridge";
import { useNavigation } from "./screen";

export interface Drop {
  /** Full paths of files and folders. */
  paths: string[];
  /** What they were dropped on. */
  target: Element | null;
}

// A drop waits here until its screen has opened and taken it.
const WaitingDrops = createContext<Drop[]>([]);

/** Receives what is dropped anywhere on the window. Use it in the screen that has a dropLabel. */
export function useFileDrop(listener: (drop: Drop) => void): void {
  const waiting = use(WaitingDrops);
  const hear = useEffectEvent(listener);
  useEffect(() => {
    for (const drop of waiting.splice(0)) {
      hear(drop);
    }
  }, [waiting]);
}

export function FileDropProvider({ children }: { children: ReactNode }): ReactNode {
  const { screens, goTo } = useNavigation();
  const receiver = screens.find((screen) => screen.dropLabel);
  const [waiting, setWaiting] = useState<Drop[]>([]);
  const dragging = useDragging();

  const dropped = useEffectEvent((x: number, y: number, paths: string[]) => {
    if (receiver && paths.length > 0) {
      const drop = { paths, target: document.elementFromPoint(x, y) };
      setWaiting((earlier) => [...earlier, drop]);
      goTo(receiver.id);
    }
  });
  useEffect(() => {
    runtime.OnFileDrop((x, y, paths) => dropped(x, y, paths), false);
    return () => runtime.OnFileDropOff();
  }, []);

  return (
    <WaitingDrops value={waiting}>
      {children}
      {dragging && receiver && (
        <div className="drop-frame">
          <span>
            <Upload aria-hidden /> {receiver.dropLabel}
          </span>
        </div>
      )}
    </WaitingDrops>
  );
}

// Left to itself, the webview would replace the page with whatever is dropped on it.
function useDragging(): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const follow = (event: DragEvent): void => {
      event.preventDefault();
      const hasFiles = event.dataTransfer?.types.some((type) => type === "Files" || type === "text/uri-list") ?? false;
      setDragging(event.type === "dragover" && hasFiles);
    };
    const types = ["dragover", "dragleave", "drop"] as const;
    types.forEach((type) => addEventListener(type, follow));
    return () => types.forEach((type) => removeEventListener(type, follow));
  }, []);
  return dragging;
}
