import { Settings as SettingsIcon } from "lucide-react";
import type { ReactNode } from "react";

import { Loaded, Page } from "../../components";
import { useSettings } from "../../hub/settings";
import { useNavigation, type Screen } from "../../shell/screen";
import { General } from "./General";
import { Notes } from "./Notes";
import { Permissions } from "./Permissions";
import { StudioPaths } from "./StudioPaths";
import { UploadFolders } from "./UploadFolders";

export const settings: Screen = { id: "settings", title: "Settings", icon: SettingsIcon, Component: Settings };

function Settings(): ReactNode {
  const { screens } = useNavigation();
  return (
    <Page title="Settings">
      <Loaded query={useSettings()}>
        {(values) => (
          <>
            <Permissions values={values} />
            {screens.map(({ id, SettingsCard }) => SettingsCard && <SettingsCard key={id} />)}
            <UploadFolders folders={values.uploadRoots ?? []} />
            <General values={values} />
            <Notes />
            <StudioPaths values={values} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
