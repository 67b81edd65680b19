import { useMemo } from "react";

import { useToast } from "../components/Toast";
import { bridge } from "./bridge";

/** What the OS does for the page. None of these throws: a failure is a toast, and a cancelled picker gives nothing. */
export interface Desktop {
  pickFiles: (title: string) => Promise<string[]>;
  pickFolder: (title: string) => Promise<string | undefined>;
  saveText: (title: string, fileName: string, text: string) => void;
  copyText: (text: string, done?: string) => void;
  /** Opens an https address in the person's browser. */
  openURL: (url: string) => void;
}

export function useDesktop(): Desktop {
  const toast = useToast();
  return useMemo(() => {
    const nothing = (error: unknown): undefined => {
      toast.failed(error);
      return undefined;
    };
    const saved = (path: string): void => {
      if (path) {
        toast.done(`Saved to ${path}`);
      }
    };
    return {
      pickFiles: async (title) => (await bridge.PickFiles(title).catch(nothing)) ?? [],
      pickFolder: async (title) => (await bridge.PickFolder(title).catch(nothing)) || undefined,
      saveText: (title, fileName, text) => void bridge.SaveText(title, fileName, text).then(saved, nothing),
      copyText: (text, done = "Copied") => void bridge.CopyText(text).then(() => toast.done(done), nothing),
      openURL: (url) => void bridge.OpenURL(url).catch(nothing),
    };
  }, [toast]);
}
