// The pieces that Settings and the grant dialog share.

import type { JSX } from "preact";
import type { Access, AppView, PermissionView } from "./types";

const LEVELS: { value: Access; label: string }[] = [
  { value: "view", label: "View only" },
  { value: "click", label: "View and click" },
  { value: "full", label: "Full control" },
];

export function AppIdentity({ app }: { app: AppView }): JSX.Element {
  return (
    <>
      {app.icon === null ? (
        <span class="icon initial" aria-hidden="true">
          {Array.from(app.name)[0]}
        </span>
      ) : (
        <img class="icon" src={app.icon} alt="" />
      )}
      <span class="text">
        <bdi class="name">{app.name}</bdi>
        <span class="detail id">
          <bdi>{app.id}</bdi>
          {!app.installed && " · not installed"}
        </span>
      </span>
    </>
  );
}

export function AppNotes({ app }: { app: AppView }): JSX.Element {
  return (
    <>
      {app.includes.length > 0 && <p class="note detail">Includes {app.includes.join(", ")}.</p>}
      {app.warnings.map((warning) => (
        <p class="note warning" key={warning}>
          {warning}
        </p>
      ))}
    </>
  );
}

interface LevelProps {
  app: AppView;
  disabled?: boolean;
  onChange: (access: Access) => void;
}

export function LevelSelect({ app, disabled = false, onChange }: LevelProps): JSX.Element {
  return (
    <span class="select">
      <select
        aria-label={`Access to ${app.name}`}
        value={app.access}
        disabled={disabled}
        onChange={(event) => {
          onChange(LEVELS[event.currentTarget.selectedIndex]?.value ?? "view");
        }}
      >
        {LEVELS.map(({ value, label }) => (
          <option value={value} key={value}>
            {label}
          </option>
        ))}
      </select>
    </span>
  );
}

interface PermissionsProps {
  permissions: PermissionView[];
  onChange: (permission: PermissionView) => void;
}

export function PermissionList({ permissions, onChange }: PermissionsProps): JSX.Element {
  return (
    <ul class="card">
      {permissions.map((permission) => (
        <li key={permission.id}>
          <label class="row">
            <input
              type="checkbox"
              name={permission.id}
              checked={permission.allowed}
              onChange={(event) => {
                onChange({ ...permission, allowed: event.currentTarget.checked });
              }}
            />
            <span class="text">
              <span class="name">{permission.label}</span>
              <span class="detail">{permission.explanation}</span>
            </span>
          </label>
        </li>
      ))}
    </ul>
  );
}

export function Problem({ text }: { text: string | null }): JSX.Element | null {
  return text === null ? null : (
    <p class="problem" role="alert">
      {text}
    </p>
  );
}
