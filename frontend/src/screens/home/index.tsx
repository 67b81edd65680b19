import { House } from "lucide-react";
import type { ReactNode } from "react";

import { useOperation } from "../../hub/hooks";
import { useNavigation, type Screen } from "../../shell/screen";
import { Headline } from "./Headline";
import { OpenStudios } from "./OpenStudios";

export const home: Screen = { id: "home", title: "Home", icon: House, Component: Home };

function Home(): ReactNode {
  const { screens } = useNavigation();
  const listing = useOperation("roblox_list_studios", {}, { topics: ["studios", "settings"], everyMs: 3000 });
  return (
    <div className="page">
      <Headline reachable={listing.isPending ? undefined : countReachable(listing.isError ? [] : listing.data.studios)} />
      <OpenStudios listing={listing} />
      {screens.map(({ id, HomeCard }) => HomeCard && <HomeCard key={id} />)}
    </div>
  );
}

function countReachable(studios: Hub.place.Studio[] | null): number {
  return (studios ?? []).filter((studio) => !studio.unavailable && !studio.testWindow).length;
}
