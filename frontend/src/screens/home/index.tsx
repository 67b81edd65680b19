import { House } from "lucide-react";
import type { ReactNode } from "react";

import { Card, Loaded } from "../../components";
import { useOperation } from "../../hub/hooks";
import { useSettings } from "../../hub/settings";
import { useNavigation, type Screen } from "../../shell/screen";
import { countReachable, StudioList } from "../studios/StudioList";
import { Checklist } from "./Checklist";
import { Headline } from "./Headline";

export const home: Screen = { id: "home", title: "Home", icon: House, Component: Home };

function Home(): ReactNode {
  const { screens } = useNavigation();
  const listing = useOperation("roblox_list_studios", {}, { topics: ["studios", "settings"] });
  const settings = useSettings().data;
  const reachable = listing.isError ? 0 : listing.data && countReachable(listing.data);
  const shown = settings?.uploadsOnly ? screens.filter(({ id }) => id === "assets") : screens;
  return (
    <div className="page">
      <Headline reachable={reachable} />
      {settings?.checklist && <Checklist settings={settings} open={listing.data?.studios?.length ?? 0} reachable={reachable ?? 0} />}
      {!settings?.uploadsOnly && (
        <Card title="Open Studios">
          <Loaded query={listing}>{(overview) => <StudioList overview={overview} />}</Loaded>
        </Card>
      )}
      {shown.map(({ id, HomeCard }) => HomeCard && <HomeCard key={id} />)}
    </div>
  );
}
