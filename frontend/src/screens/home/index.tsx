import { House } from "lucide-react";
import type { ReactNode } from "react";

import { Card, Loaded } from "../../components";
import { useOperation } from "../../hub/hooks";
import { useNavigation, type Screen } from "../../shell/screen";
import { countReachable, StudioList } from "../studios/StudioList";
import { Headline } from "./Headline";

export const home: Screen = { id: "home", title: "Home", icon: House, Component: Home };

function Home(): ReactNode {
  const { screens } = useNavigation();
  const listing = useOperation("roblox_list_studios", {}, { topics: ["studios", "settings"] });
  return (
    <div className="page">
      <Headline reachable={listing.isError ? 0 : listing.data && countReachable(listing.data)} />
      <Card title="Open Studios">
        <Loaded query={listing}>{(overview) => <StudioList overview={overview} />}</Loaded>
      </Card>
      {screens.map(({ id, HomeCard }) => HomeCard && <HomeCard key={id} />)}
    </div>
  );
}
