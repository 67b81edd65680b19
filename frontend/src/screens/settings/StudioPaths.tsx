import { useState, type ReactNode, type SubmitEvent } from "react";

import { Button, Card, TextField } from "../../components";
import { useDesktop } from "../../hub/desktop";
import { useAction } from "../../hub/hooks";

export function StudioPaths({ values }: { values: Hub.settings.Values }): ReactNode {
  return (
    <Card title="Roblox Studio" description="Leave both empty unless Sidecar cannot find Studio by itself.">
      <TextSetting name="studioPath" label="Studio program" stored={values.studioPath} hint="The program that opens places." browse />
      <TextSetting
        name="stub"
        label="StudioMCP command"
        stored={values.stub?.length ? JSON.stringify(values.stub) : ""}
        hint={'For Wine and WSL: the program and its arguments, such as ["wine", "StudioMCP.exe"].'}
      />
    </Card>
  );
}

interface TextSettingProps {
  name: string;
  label: string;
  stored: string;
  hint: string;
  browse?: boolean;
}

function TextSetting({ name, label, stored, hint, browse }: TextSettingProps): ReactNode {
  const desktop = useDesktop();
  const [draft, setDraft] = useState<string>();
  const change = useAction("settings_set", { done: `${label} saved`, ownError: true });
  const save = (value: string): void => change.mutate({ key: name, value }, { onSuccess: () => setDraft(undefined) });
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    save(draft ?? stored);
  };
  const pick = async (): Promise<void> => {
    const [file] = await desktop.pickFiles(`Choose the ${label}`);
    if (file) {
      save(file);
    }
  };

  // The hub's next step for a bad setting lists the command line's keys, which is no help here.
  return (
    <form aria-label={label} onSubmit={submit}>
      <TextField label={label} value={draft ?? stored} placeholder="Found automatically" hint={hint} error={change.error?.message} onChange={setDraft}>
        {browse && <Button onClick={() => void pick()}>Browse…</Button>}
        <Button type="submit" disabled={draft === undefined} busy={change.isPending}>
          Save
        </Button>
      </TextField>
    </form>
  );
}
