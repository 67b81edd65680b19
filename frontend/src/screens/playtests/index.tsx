import { ClipboardCheck, FlaskConical } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Badge, Button, Card, Empty, Loaded, moment, Page, Row, Rows } from "../../components";
import { useOperation } from "../../hub/hooks";
import type { Screen } from "../../shell/screen";
import { ReportDialog } from "./Report";
import { Scenarios } from "./Scenarios";
import "./playtests.css";

export const playtests: Screen = { id: "playtests", title: "Playtests", icon: FlaskConical, Component: Playtests };

function Playtests(): ReactNode {
  const overview = useOperation("playtests_list", {}, { topics: ["playtests", "projects"] });
  const [shownRunId, show] = useState<string>();
  return (
    <Page title="Playtests" description="Play the game by script, and see whether it works and where it broke.">
      <Loaded query={overview}>
        {({ scenarios, runs }) => (
          <>
            <Scenarios scenarios={scenarios ?? []} onFinished={show} />
            <Card title="Recent runs">
              <Runs runs={runs ?? []} onShow={show} />
            </Card>
          </>
        )}
      </Loaded>
      {shownRunId && <ReportDialog runId={shownRunId} onClose={() => show(undefined)} />}
    </Page>
  );
}

function Runs({ runs, onShow }: { runs: Hub.playtest.Listed[]; onShow: (runId: string) => void }): ReactNode {
  if (runs.length === 0) {
    return (
      <Empty icon={ClipboardCheck} title="Nothing has been playtested yet">
        Runs that you or an agent start appear here, with their steps, errors and pictures.
      </Empty>
    );
  }
  return (
    <Rows label="Recent runs">
      {runs.map((run) => (
        <Row key={run.runId} icon={ClipboardCheck} title={run.scenario} detail={describe(run)}>
          <Badge tone={run.passed ? "good" : "bad"}>{run.passed ? "Passed" : "Failed"}</Badge>
          <Button small aria-label={`Report of ${run.scenario}`} onClick={() => onShow(run.runId)}>
            Report
          </Button>
        </Row>
      ))}
    </Rows>
  );
}

function describe(run: Hub.playtest.Listed): string {
  return [run.place.studioName, run.client === "window" ? "You" : run.client, moment(run.time)].filter(Boolean).join(" · ");
}
