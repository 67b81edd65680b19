import type { UseQueryResult } from "@tanstack/react-query";
import { ClipboardCopy } from "lucide-react";
import type { ReactNode } from "react";

import { Button, Notice, type Tone } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useAction, useOperation } from "../../hub/hooks";

const tones: Record<string, Tone> = { error: "bad", warning: "warning" };

/** The doctor's view without any call into Studio, kept up to date. */
export function useGlance(): UseQueryResult<Hub.doctor.Diagnosis> {
  return useOperation("doctor_glance", {}, { topics: ["studios", "settings", "clients"] });
}

export function FindingNotice({ finding, actions }: { finding: Hub.doctor.Finding; actions?: ReactNode }): ReactNode {
  return (
    <Notice tone={tones[finding.severity] ?? "info"} title={finding.cause} actions={actions}>
      {finding.fix}
    </Notice>
  );
}

export function CopyReport(): ReactNode {
  const desktop = useDesktop();
  const report = useAction("doctor_report");
  const copy = ({ text }: Hub.doctor.Report): void => desktop.copyText(text, "Report copied, without keys or user names");
  return (
    <Button small icon={ClipboardCopy} busy={report.isPending} onClick={() => report.mutate({}, { onSuccess: copy })}>
      Copy report
    </Button>
  );
}
