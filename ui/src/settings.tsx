import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "./api";
import { AppIdentity, AppNotes, LevelSelect, PermissionList, Problem } from "./parts";
import { AppPicker } from "./picker";
import type { AppView, Edit, SettingsView } from "./types";

/** The config as the app last read it, and a way to read it again. */
function useSettings(): [SettingsView | null, () => void] {
  const [settings, setSettings] = useState<SettingsView | null>(null);
  const [version, setVersion] = useState(0);
  const reload = (): void => {
    setVersion((before) => before + 1);
  };
  useEffect(() => {
    // Reading again once the listener is in place covers a change in between.
    void api.onChange(reload).then(reload);
  }, []);
  useEffect(() => {
    let latest = true;
    void api.settings().then((read) => {
      if (latest) setSettings(read);
    });
    return () => {
      latest = false;
    };
  }, [version]);
  return [settings, reload];
}

function Settings(): JSX.Element | null {
  const [settings, reload] = useSettings();
  const [failure, setFailure] = useState<string | null>(null);
  if (settings === null) return null;

  const attempt = (command: Promise<null>): void => {
    setFailure(null);
    command.catch((error: unknown) => {
      setFailure(String(error));
      reload();
    });
  };
  const edit = (change: Edit): void => {
    attempt(api.editConfig(change));
  };
  return (
    <main>
      <header>
        <p class="detail">Settings</p>
        <h1>Computer Use</h1>
      </header>
      <Problem text={settings.problem ?? failure} />
      {settings.stopped !== null && (
        <div class="stopped row" role="status">
          <span class="text">
            <span class="name">Agents are stopped</span>
            <span id="stopped">{settings.stopped}</span>
          </span>
          <button
            id="resume"
            onClick={() => {
              attempt(api.resume());
            }}
          >
            Resume
          </button>
        </div>
      )}
      <fieldset disabled={settings.problem !== null}>
        <Switch
          id="enabled"
          label="Let agents use this computer"
          detail={
            settings.enabled
              ? "On. An agent sees and drives only the apps that you allow. Esc stops it."
              : "Off. No agent can see or drive anything."
          }
          on={settings.enabled}
          onChange={(enabled) => {
            edit({ enabled });
          }}
        />
        <Apps apps={settings.apps} edit={edit} />
        <section aria-labelledby="permissions">
          <h2 id="permissions">Pre-authorized permissions</h2>
          <p class="detail">Every agent has these without asking.</p>
          <PermissionList
            permissions={settings.permissions}
            onChange={({ id, allowed }) => {
              edit({ setPermission: [id, allowed] });
            }}
          />
        </section>
        <Switch
          id="pixel-validation"
          label="Check each click against the last screenshot"
          detail="A click is refused if its target has changed since the agent saw it."
          on={settings.pixelValidation}
          onChange={(pixelValidation) => {
            edit({ pixelValidation });
          }}
        />
      </fieldset>
      <footer class="detail">
        Saved in <code>{settings.configPath}</code>
      </footer>
    </main>
  );
}

interface SwitchProps {
  id: string;
  label: string;
  detail: string;
  on: boolean;
  onChange: (on: boolean) => void;
}

function Switch({ id, label, detail, on, onChange }: SwitchProps): JSX.Element {
  return (
    <label class="card row">
      <span class="text">
        <span class="name">{label}</span>
        <span class="detail">{detail}</span>
      </span>
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={on}
        onChange={(event) => {
          onChange(event.currentTarget.checked);
        }}
      />
    </label>
  );
}

function Apps({ apps, edit }: { apps: AppView[]; edit: (change: Edit) => void }): JSX.Element {
  const [picking, setPicking] = useState(false);
  const save = ({ id, name, access }: AppView): void => {
    edit({ setApp: { id, name, access } });
  };
  return (
    <section aria-labelledby="apps">
      <div class="heading">
        <div>
          <h2 id="apps">Pre-authorized apps</h2>
          <p class="detail">Every agent may use these without asking, and can reach your files through them.</p>
        </div>
        <button
          id="add"
          onClick={() => {
            setPicking(true);
          }}
        >
          Add app…
        </button>
      </div>
      <ul class="card">
        {apps.map((app) => (
          <li key={app.id} data-app={app.id}>
            <div class="row">
              <AppIdentity app={app} />
              <LevelSelect
                app={app}
                onChange={(access) => {
                  save({ ...app, access });
                }}
              />
              <button
                aria-label={`Remove ${app.name}`}
                onClick={() => {
                  edit({ removeApp: app.id });
                }}
              >
                Remove
              </button>
            </div>
            <AppNotes app={app} />
          </li>
        ))}
        {apps.length === 0 && <li class="empty">None. Agents ask you for each app.</li>}
      </ul>
      {picking && (
        <AppPicker
          added={apps.map((app) => app.id)}
          onPick={save}
          onClose={() => {
            setPicking(false);
          }}
        />
      )}
    </section>
  );
}

render(<Settings />, document.body);
