import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

import { problemOf } from "../hub/call";
import { ToneIcon, type Tone } from "./Badge";

interface NoticeProps {
  tone: Tone;
  icon?: LucideIcon;
  title: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A tinted line that says what is the matter, and what to do about it. */
export function Notice({ tone, icon, title, actions, children }: NoticeProps): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      <ToneIcon tone={tone} icon={icon} />
      <div className="grow">
        <strong>{title}</strong>
        {children && <div className="notice-text">{children}</div>}
      </div>
      {actions && <div className="cluster">{actions}</div>}
    </div>
  );
}

/** Shows an error's cause and next step, and nothing when there is no error. */
export function ErrorNotice({ error, actions }: { error: unknown; actions?: ReactNode }): ReactNode {
  if (!error) {
    return null;
  }
  const { cause, fix } = problemOf(error);
  return (
    <Notice tone="bad" title={cause} actions={actions}>
      {fix}
    </Notice>
  );
}
