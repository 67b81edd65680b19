import { Box, FileCode, Flame, Play } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Button, Card, Choices, Empty, Loaded, Row, Rows, type Choice } from "../../components";
import { useAction, useOperation } from "../../hub/hooks";

interface ScenariosProps {
  scenarios: Hub.playtest.Available[];
  onFinished: (runId: string) => void;
}

export function Scenarios({ scenarios, onFinished }: ScenariosProps): ReactNode {
  const listing = useOperation("roblox_list_studios", {}, { topics: ["studios"] });
  const [chosenId, choose] = useState("");
  const playtest = useAction("roblox_playtest");
  const places = (listing.data?.studios ?? []).filter((studio) => studio.attached && !studio.testWindow && !studio.unavailable);
  // With several places open, nothing runs until the person has said where.
  const studioId = (places.length === 1 ? places[0] : places.find((studio) => studio.studioId === chosenId))?.studioId;

  const runButton = (label: string, scenario?: Hub.playtest.Available): ReactNode => {
    const input = { studioId, project: scenario?.project, scenario: scenario && { name: scenario.name } };
    const running = playtest.isPending && JSON.stringify(playtest.variables) === JSON.stringify(input);
    return (
      <Button
        small
        icon={Play}
        aria-label={`Run ${label}`}
        busy={running}
        disabled={!running && (!studioId || playtest.isPending)}
        onClick={() => playtest.mutate(input, { onSuccess: (report) => onFinished(report.runId) })}
      >
        {running ? "Playing" : "Run"}
      </Button>
    );
  };

  return (
    <Card title="Run a scenario" description="A project’s scenarios are the files in its .sidecar/scenarios folder.">
      <Loaded query={listing}>
        {() =>
          places.length === 0 ? (
            <Empty icon={Box} title="No place is open">
              Open one in Roblox Studio to playtest it.
            </Empty>
          ) : (
            <div className="stack">
              {places.length > 1 && <Choices label="Place to play" choices={places.map(asChoice)} value={chosenId} onChange={choose} />}
              <Rows label="Scenarios">
                <Row icon={Flame} title="Smoke test" detail="Plays, waits for the character, reports new errors, and stops.">
                  {runButton("the smoke test")}
                </Row>
                {scenarios.map((scenario) => (
                  <Row key={scenario.project + scenario.name} icon={FileCode} title={scenario.name} detail={scenario.project}>
                    {runButton(scenario.name, scenario)}
                  </Row>
                ))}
              </Rows>
            </div>
          )
        }
      </Loaded>
    </Card>
  );
}

function asChoice(studio: { studioId?: string; studioName?: string; placeId?: string; placeFile?: string }): Choice {
  return {
    value: studio.studioId ?? "",
    title: studio.studioName || "Unnamed window",
    description: studio.placeFile ?? `Place ${studio.placeId ?? "0"}`,
  };
}
