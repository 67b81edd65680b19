import { useState, type ReactNode } from "react";

import { Dialog, Loaded, Row, Rows, Select, TextField } from "../../components";
import { useAction, useOperation } from "../../hub/hooks";

export const ruleWords: Record<string, string> = { allow: "Always allowed", ask: "Always asks", deny: "Never allowed" };

const effectWords: Record<string, string> = { read: "Reads", write: "Changes things", code: "Runs code", permanent: "Cannot be undone" };

// A rule for one of these would say nothing about the calls that they carry.
const wrappers = ["roblox_call_tool", "roblox_batch", "roblox_wait"];

/** Every tool, Studio's own included, each with its rule. */
export function ToolRules({ values, onClose }: { values: Hub.settings.Values; onClose: () => void }): ReactNode {
  const [wanted, setWanted] = useState("");
  const query = useOperation("tools_list", {}, { topics: ["tools"] });
  const change = useAction("settings_set", { done: "Permissions saved" });
  const matches = ({ name, title }: Hub.tools.Entry): boolean =>
    !wrappers.includes(name) && `${name} ${title}`.toLowerCase().includes(wanted.trim().toLowerCase());
  return (
    <Dialog wide title="Rules for tools" onClose={onClose}>
      <TextField
        label="Find a tool"
        value={wanted}
        onChange={setWanted}
        hint="A rule overrides the profile, except that Observe never allows a change, and Develop always asks before code."
      />
      <Loaded query={query}>
        {({ tools }) => (
          <Rows label="Tools">
            {(tools ?? []).filter(matches).map(({ name, title, effect, fromStudio, off }) => (
              <Row key={name} title={title} detail={[name, effectWords[effect], fromStudio && "Studio’s own"].filter(Boolean).join(" · ")}>
                <Select
                  label={`Rule for ${name}`}
                  value={values.tools?.[name] ?? "default"}
                  options={[["default", off ? "Off until enabled" : "Follows the profile"], ...Object.entries(ruleWords)]}
                  onChange={(value) => change.mutate({ key: `tools.${name}`, value })}
                />
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
    </Dialog>
  );
}
