import { Boxes } from "lucide-react";
import type { ReactNode } from "react";

import { Card, Loaded, Page } from "../../components";
import { useOperation } from "../../hub/hooks";
import type { Screen } from "../../shell/screen";
import { Doctor } from "./Doctor";
import { DoctorBanner } from "./DoctorBanner";
import { OpenPlace } from "./OpenPlace";
import { StudioList } from "./StudioList";
import { Stubs } from "./Stubs";

export const studios: Screen = { id: "studios", title: "Studios", icon: Boxes, Component: Studios, Banner: DoctorBanner };

// Memory and age change without an event.
const refreshMs = 15_000;

function Studios(): ReactNode {
  const listing = useOperation("roblox_list_studios", {}, { topics: ["studios", "settings"], everyMs: refreshMs });
  return (
    <Page title="Studios" description="Every Roblox Studio on this computer, and what connects agents to it.">
      <Card title="Open Studios">
        <Loaded query={listing}>{(overview) => <StudioList overview={overview} detailed />}</Loaded>
      </Card>
      <OpenPlace />
      <Doctor />
      {listing.data && <Stubs overview={listing.data} />}
    </Page>
  );
}
