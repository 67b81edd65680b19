import { X } from "lucide-react";
import { createContext, use, useCallback, useMemo, useRef, useState, type ReactNode } from "react";

import { problemOf } from "../hub/call";
import { IconButton } from "./Button";
import { Notice } from "./Notice";

export interface Toaster {
  done: (text: string) => void;
  /** Stays until it is dismissed. */
  failed: (error: unknown) => void;
}

interface Toast {
  id: number;
  tone: "good" | "bad";
  title: string;
  detail?: string;
}

const successMs = 5000;
const mostShown = 3;

const ToastContext = createContext<Toaster | null>(null);

export function useToast(): Toaster {
  const toaster = use(ToastContext);
  if (!toaster) {
    throw new Error("useToast needs a ToastProvider above it");
  }
  return toaster;
}

export function ToastProvider({ children }: { children: ReactNode }): ReactNode {
  const [toasts, setToasts] = useState<Toast[]>([]);
  const lastId = useRef(0);
  const dismiss = useCallback((id: number) => setToasts((all) => all.filter((toast) => toast.id !== id)), []);
  const toaster = useMemo((): Toaster => {
    const show = (toast: Omit<Toast, "id">): number => {
      const id = ++lastId.current;
      setToasts((all) => [...all.filter((old) => old.tone === "bad" && old.title !== toast.title), { ...toast, id }].slice(-mostShown));
      return id;
    };
    return {
      done: (title) => {
        const id = show({ tone: "good", title });
        setTimeout(() => dismiss(id), successMs);
      },
      failed: (error) => {
        const { cause, fix } = problemOf(error);
        show({ tone: "bad", title: cause, detail: fix });
      },
    };
  }, [dismiss]);

  return (
    <ToastContext value={toaster}>
      {children}
      <section className="toasts" aria-label="Results" aria-live="polite">
        {toasts.map(({ id, tone, title, detail }) => (
          <Notice key={id} tone={tone} title={title} actions={<IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />}>
            {detail}
          </Notice>
        ))}
      </section>
    </ToastContext>
  );
}
