import { Box, FileBox, X } from "lucide-react";
import { useState, type ReactNode, type SubmitEvent } from "react";

import { Button, Card, IconButton, Row, Rows, TextField } from "../../components";
import type { Input } from "../../hub/call";
import { useDesktop } from "../../hub/desktop";
import { useAction, useOperation } from "../../hub/hooks";
import { ago, line } from "./words";

type Target = Input<"roblox_open_place">;

const shownAtFirst = 4;

// The list of Studios shows how loading goes, so nothing here waits for it.
const waitMs = 0;

function opened({ alreadyOpen }: Hub.opening.Output): string {
  return alreadyOpen ? "That place is already open" : "Studio is opening the place, in the background";
}

export function OpenPlace(): ReactNode {
  const desktop = useDesktop();
  const [text, setText] = useState("");
  const open = useAction("roblox_open_place", { done: opened, ownError: true });
  const start = (target: Target): void => open.mutate({ ...target, waitMs }, { onSuccess: () => setText("") });
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    start(/\.rbxlx?["'\s]*$/i.test(text) ? { placeFile: text } : { placeId: text });
  };
  const pick = async (): Promise<void> => {
    const [placeFile] = await desktop.pickFiles("Choose a place file");
    if (placeFile) {
      start({ placeFile });
    }
  };
  return (
    <Card title="Open a place">
      <form aria-label="Open a place" onSubmit={submit}>
        <TextField label="Place id, link or file" value={text} placeholder="https://www.roblox.com/games/…" error={open.error} onChange={setText}>
          <Button onClick={() => void pick()}>Choose a file…</Button>
          <Button type="submit" variant="primary" disabled={!text.trim()} busy={open.isPending}>
            Open
          </Button>
        </TextField>
      </form>
      <RecentPlaces />
    </Card>
  );
}

function RecentPlaces(): ReactNode {
  const [showAll, setShowAll] = useState(false);
  const places = useOperation("roblox_list_recent_places", {}, { topics: ["places"] }).data?.places ?? [];
  if (places.length === 0) {
    return null;
  }
  return (
    <>
      <Rows label="Recent places">
        {places.slice(0, showAll ? undefined : shownAtFirst).map((place) => (
          <RecentPlace key={place.placeFile ?? place.placeId} place={place} />
        ))}
      </Rows>
      {!showAll && places.length > shownAtFirst && (
        <div>
          <Button small variant="quiet" onClick={() => setShowAll(true)}>
            Show all {places.length}
          </Button>
        </div>
      )}
    </>
  );
}

function RecentPlace({ place }: { place: Hub.opening.Place }): ReactNode {
  const open = useAction("roblox_open_place", { done: opened });
  const forget = useAction("places_forget");
  const { placeId, placeFile } = place;
  const name = place.name || "Unnamed place";
  return (
    <Row icon={placeFile ? FileBox : Box} title={name} detail={line(placeFile ?? `Place ${placeId ?? ""}`, `seen ${ago(place.lastSeen)}`)}>
      <Button small aria-label={`Open ${name}`} busy={open.isPending} onClick={() => open.mutate({ placeId, placeFile, waitMs })}>
        Open
      </Button>
      <IconButton icon={X} label={`Forget ${name}`} onClick={() => forget.mutate({ placeId, placeFile })} />
    </Row>
  );
}
