import { X } from "lucide-react";
import { useState, type ReactNode } from "react";

import { IconButton } from "../../components";
import { CopyReport, FindingNotice, useGlance } from "./findings";

// Kept outside React, because the banner is mounted anew with each screen.
const dismissedKey = "dismissed-findings";

function readDismissed(): string[] {
  return sessionStorage.getItem(dismissedKey)?.split(" ") ?? [];
}

/** The worst problem, on every screen. One that is only a warning can be put away until the window closes. */
export function DoctorBanner(): ReactNode {
  const [dismissed, setDismissed] = useState(readDismissed);
  const problems = useGlance().data?.problems ?? [];
  const worst = problems.find(({ severity, code }) => severity === "error" || (severity === "warning" && !dismissed.includes(code)));
  if (!worst) {
    return null;
  }
  const dismiss = (): void => {
    sessionStorage.setItem(dismissedKey, [...dismissed, worst.code].join(" "));
    setDismissed(readDismissed());
  };
  const actions = worst.severity === "error" ? <CopyReport /> : <IconButton icon={X} label="Dismiss this warning" onClick={dismiss} />;
  return <FindingNotice finding={worst} actions={actions} />;
}
