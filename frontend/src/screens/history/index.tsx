import { History as HistoryIcon } from "lucide-react";
import { useState, type ReactNode } from "react";

import { Empty, Loaded, Page, Select } from "../../components";
import { useOperation } from "../../hub/hooks";
import type { Screen } from "../../shell/screen";
import { Timeline } from "./Timeline";

function History(): ReactNode {
  const known = useOperation("history_places", {}, { topics: ["history"] });
  const [chosen, setChosen] = useState<string>();
  const places = known.data?.places ?? [];
  const place = places.find(({ key }) => key === chosen) ?? places[0];
  // Another place's newer step must not change what the buttons act on.
  if (place && place.key !== chosen) {
    setChosen(place.key);
  }
  const picker = place && places.length > 1 && (
    <Select label="Place" options={places.map(({ key, label }) => [key, label])} value={place.key} onChange={setChosen} />
  );
  return (
    <Page title="History" description="Every change made through Studio Sidecar, with a way back that outlasts restarts." actions={picker}>
      <Loaded query={known}>
        {() =>
          place ? (
            <Timeline key={place.key} place={place} />
          ) : (
            <Empty icon={HistoryIcon} title="No changes yet">
              When an agent edits a place or runs Luau in it, the step appears here and can be undone.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

export const history: Screen = { id: "history", title: "History", icon: HistoryIcon, Component: History };
