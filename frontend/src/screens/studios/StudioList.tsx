import { Box, Copy, FileBox, Play } from "lucide-react";
import type { ReactNode } from "react";

import { Badge, Empty, IconButton, Row, Rows } from "../../components";
import { useDesktop } from "../../hub/desktop";
import "./studios.css";
import { line, processLine } from "./words";

type Studio = Hub.inventory.Window;

/** Without `detailed`, it leaves out ids and the processes that are only the other half of a listed window. */
export function StudioList({ overview, detailed }: { overview: Hub.inventory.Overview; detailed?: boolean }): ReactNode {
  const studios = (overview.studios ?? []).filter((studio) => detailed || studio.state !== "unmatched");
  if (studios.length === 0) {
    return (
      <Empty icon={Box} title="No Studio is connected">
        Open a place in Roblox Studio, and turn on its MCP server in the Assistant's settings. It appears here by itself.
      </Empty>
    );
  }
  return (
    <Rows label="Open Studios">
      {studios.map((studio) => (
        <StudioRow key={studio.studioId ?? studio.pid} studio={studio} detailed={detailed} />
      ))}
    </Rows>
  );
}

/** How many places agents can reach. */
export function countReachable(overview: Hub.inventory.Overview): number {
  return (overview.studios ?? []).filter(({ state, testWindow }) => (state === "edit" || state === "play") && !testWindow).length;
}

function StudioRow({ studio, detailed }: { studio: Studio; detailed?: boolean }): ReactNode {
  const desktop = useDesktop();
  const name = studio.testWindow ? "Playtest window" : studio.studioName || studio.windowTitle || "Roblox Studio";
  const placeId = studio.placeId === "0" || studio.testWindow ? undefined : studio.placeId;
  const detail = (
    <>
      <div>{line(whereabouts(studio), detailed && placeId && studio.gameId && `universe ${studio.gameId}`)}</div>
      {detailed && <div>{line(processLine(studio), studio.studioId && studio.windowTitle)}</div>}
      {detailed && studio.studioId && <div>Studio id {studio.studioId}</div>}
    </>
  );
  const indent = (studio.parentPid ?? studio.parentStudioId) ? <span className="under-parent" /> : undefined;
  return (
    <Row leading={indent} icon={studio.placeFile ? FileBox : Box} title={name} detail={detail}>
      {placeId && <IconButton icon={Copy} label={`Copy the id of ${name}`} onClick={() => desktop.copyText(placeId, "Place id copied")} />}
      <StateBadge state={studio.state} />
    </Row>
  );
}

function whereabouts({ state, unavailable, placeFile, placeId, startedWith }: Studio): string {
  const first = startedWith?.placeFile ?? (startedWith?.placeId && `place ${startedWith.placeId}`);
  const started = first && `started with ${first}`;
  switch (state) {
    case "not_attached":
      return line("Agents cannot reach it", started);
    case "unmatched":
      return line("Could be any of the windows above that show no process", started);
    default:
      return unavailable ?? placeFile ?? (placeId && placeId !== "0" ? `Place ${placeId}` : "Not published");
  }
}

function StateBadge({ state }: { state: Studio["state"] }): ReactNode {
  switch (state) {
    case "edit":
      return <Badge tone="good">Connected</Badge>;
    case "play":
      return (
        <Badge tone="info" icon={Play}>
          Playtest
        </Badge>
      );
    case "not_attached":
      return <Badge tone="warning">Not attached</Badge>;
    case "unmatched":
      return <Badge tone="neutral">Running</Badge>;
    default:
      return <Badge tone="warning">Unavailable</Badge>;
  }
}
