import { House } from "lucide-react";
import type { ReactNode } from "react";

import { Page } from "../../components";
import { useNavigation, type Screen } from "../../shell/screen";

export const home: Screen = { id: "home", title: "Home", icon: House, Component: Home };

function Home(): ReactNode {
  const { screens } = useNavigation();
  return <Page title="Home">{screens.map(({ id, HomeCard }) => HomeCard && <HomeCard key={id} />)}</Page>;
}
