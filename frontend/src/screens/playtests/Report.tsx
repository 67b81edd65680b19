import type { ReactNode } from "react";

import { Badge, count, Dialog, Facts, Loaded, Notice, type Tone } from "../../components";
import { useOperation } from "../../hub/hooks";

const statuses: Record<string, { tone: Tone; word: string }> = {
  passed: { tone: "good", word: "Passed" },
  failed: { tone: "bad", word: "Failed" },
  unchecked: { tone: "warning", word: "Not checked" },
  skipped: { tone: "neutral", word: "Skipped" },
};

export function ReportDialog({ runId, onClose }: { runId: string; onClose: () => void }): ReactNode {
  const shown = useOperation("playtests_show", { runId }, { topics: [] });
  return (
    <Dialog wide title={shown.data?.report.scenario ?? "Playtest"} onClose={onClose}>
      <Loaded query={shown}>
        {({ report, pictures }) => (
          <div className="stack">
            <Notice tone={report.passed ? "good" : "bad"} title={report.failure ? `Failed at “${report.failure.title}”` : "Passed"}>
              {report.place.studioName}, {(report.millis / 1000).toFixed(1)} s, {count(report.errors?.length ?? 0, "new error")}.
            </Notice>
            <Messages label="Errors" lines={report.errors ?? []} />
            <Messages label="Warnings" lines={report.warnings ?? []} />
            <h3>Steps</h3>
            <ol className="playtest-list">
              {report.steps?.map((step) => <Step key={step.step} step={step} pictures={pictures ?? {}} />)}
            </ol>
            <Facts facts={[{ label: "Saved in", value: report.artifacts }]} />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function Messages({ label, lines }: { label: string; lines: Hub.console.Line[] }): ReactNode {
  if (lines.length === 0) {
    return null;
  }
  return (
    <>
      <h3>{label}</h3>
      <ul className="playtest-list">
        {lines.map((line, index) => (
          <li key={index}>
            <code>{line.text}</code>
            <p className="muted">{whereOf(line)}</p>
          </li>
        ))}
      </ul>
    </>
  );
}

function whereOf(line: Hub.console.Line): string {
  const place = line.script && `${line.file ?? line.script}, line ${String(line.line)}`;
  return [place, line.dataModel, line.count && count(line.count, "time")].filter(Boolean).join(" · ");
}

function Step({ step, pictures }: { step: Hub.playtest.StepResult; pictures: Record<string, string> }): ReactNode {
  const status = statuses[step.status];
  const comparison = [
    { label: "Expected", value: <code>{step.expected}</code> },
    { label: "Actual", value: <code>{step.actual}</code> },
  ];
  return (
    <li>
      <div className="cluster">
        <span className="grow">{step.title}</span>
        {status && <Badge tone={status.tone}>{status.word}</Badge>}
      </div>
      {step.expected && <Facts facts={comparison} />}
      {step.detail && <p className="muted">{step.detail}</p>}
      {step.pictures?.map((name) => <img key={name} src={pictures[name]} alt={`The viewport at “${step.title}”`} />)}
    </li>
  );
}
