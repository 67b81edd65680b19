import { X } from "lucide-react";
import { useId, useLayoutEffect, useRef, type ReactNode } from "react";

import { Button, IconButton } from "./Button";

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. Focus starts on a field, else on Close, never on an action. */
export function Dialog({ title, onClose, wide, actions, children }: DialogProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      className="dialog"
      data-wide={wide}
      aria-labelledby={titleId}
      onCancel={(event) => {
        event.preventDefault();
        onClose();
      }}
    >
      <header className="heading">
        <h2 id={titleId} className="grow">
          {title}
        </h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      <div className="dialog-body stack" tabIndex={0}>
        {children}
      </div>
      {actions && <footer className="cluster end">{actions}</footer>}
    </dialog>
  );
}

interface ConfirmProps {
  title: string;
  /** Names the action: "End 3 stubs", not "OK". */
  action: string;
  danger?: boolean;
  onConfirm: () => void;
  onClose: () => void;
  /** What will be lost. */
  children: ReactNode;
}

/** Asks before an action, and closes either way. */
export function Confirm({ title, action, danger, onConfirm, onClose, children }: ConfirmProps): ReactNode {
  const confirm = (): void => {
    onConfirm();
    onClose();
  };
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant={danger ? "danger" : "primary"} onClick={confirm}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} actions={actions}>
      {children}
    </Dialog>
  );
}
