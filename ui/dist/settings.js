import {
  AppIdentity,
  AppNotes,
  J,
  LevelSelect,
  PermissionList,
  Problem,
  _,
  a,
  api,
  d,
  s,
  y
} from "./shared.js";

// src/picker.tsx
function AppPicker({ added, onPick, onClose }) {
  const dialog = _(null);
  const [apps, setApps] = s(null);
  const [query, setQuery] = s("");
  d(() => {
    dialog.current?.showModal();
    void api.installedApps().then(setApps);
  }, []);
  const wanted = query.trim().toLowerCase();
  const matches = apps?.filter(
    (app) => !added.includes(app.id) && `${app.name} ${app.id}`.toLowerCase().includes(wanted)
  );
  const close = () => dialog.current?.close();
  return /* @__PURE__ */ a("dialog", { ref: dialog, "aria-label": "Add an app", onClose, children: [
    /* @__PURE__ */ a("div", { class: "row", children: [
      /* @__PURE__ */ a(
        "input",
        {
          type: "text",
          "aria-label": "Search apps",
          placeholder: "Search apps",
          value: query,
          onInput: (event) => {
            setQuery(event.currentTarget.value);
          }
        }
      ),
      /* @__PURE__ */ a("button", { onClick: close, children: "Cancel" })
    ] }),
    /* @__PURE__ */ a("ul", { children: [
      matches?.map((app) => /* @__PURE__ */ a("li", { children: /* @__PURE__ */ a(
        "button",
        {
          class: "row",
          "data-pick": app.id,
          onClick: () => {
            onPick(app);
            close();
          },
          children: /* @__PURE__ */ a(AppIdentity, { app })
        }
      ) }, app.id)),
      matches?.length === 0 && /* @__PURE__ */ a("li", { class: "empty", children: "No installed or running app matches." })
    ] })
  ] });
}

// src/settings.tsx
function useSettings() {
  const [settings, setSettings] = s(null);
  const [version, setVersion] = s(0);
  const reload = () => {
    setVersion((before) => before + 1);
  };
  y(() => {
    void api.onChange(reload).then(reload);
  }, []);
  y(() => {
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
function Settings() {
  const [settings, reload] = useSettings();
  const [failure, setFailure] = s(null);
  if (settings === null) return null;
  const attempt = (command) => {
    setFailure(null);
    command.catch((error) => {
      setFailure(String(error));
      reload();
    });
  };
  const edit = (change) => {
    attempt(api.editConfig(change));
  };
  return /* @__PURE__ */ a("main", { children: [
    /* @__PURE__ */ a("header", { children: [
      /* @__PURE__ */ a("p", { class: "detail", children: "Settings" }),
      /* @__PURE__ */ a("h1", { children: "Computer Use" })
    ] }),
    /* @__PURE__ */ a(Problem, { text: settings.problem ?? failure }),
    settings.stopped !== null && /* @__PURE__ */ a("div", { class: "stopped row", role: "status", children: [
      /* @__PURE__ */ a("span", { class: "text", children: [
        /* @__PURE__ */ a("span", { class: "name", children: "Agents are stopped" }),
        /* @__PURE__ */ a("span", { id: "stopped", children: settings.stopped })
      ] }),
      /* @__PURE__ */ a(
        "button",
        {
          id: "resume",
          onClick: () => {
            attempt(api.resume());
          },
          children: "Resume"
        }
      )
    ] }),
    /* @__PURE__ */ a("fieldset", { disabled: settings.problem !== null, children: [
      /* @__PURE__ */ a(
        Switch,
        {
          id: "enabled",
          label: "Let agents use this computer",
          detail: settings.enabled ? "On. An agent sees and drives only the apps that you allow. Esc stops it." : "Off. No agent can see or drive anything.",
          on: settings.enabled,
          onChange: (enabled) => {
            edit({ enabled });
          }
        }
      ),
      /* @__PURE__ */ a(Apps, { apps: settings.apps, edit }),
      /* @__PURE__ */ a("section", { "aria-labelledby": "permissions", children: [
        /* @__PURE__ */ a("h2", { id: "permissions", children: "Pre-authorized permissions" }),
        /* @__PURE__ */ a("p", { class: "detail", children: "Every agent has these without asking." }),
        /* @__PURE__ */ a(
          PermissionList,
          {
            permissions: settings.permissions,
            onChange: ({ id, allowed }) => {
              edit({ setPermission: [id, allowed] });
            }
          }
        )
      ] }),
      /* @__PURE__ */ a(
        Switch,
        {
          id: "pixel-validation",
          label: "Check each click against the last screenshot",
          detail: "A click is refused if its target has changed since the agent saw it.",
          on: settings.pixelValidation,
          onChange: (pixelValidation) => {
            edit({ pixelValidation });
          }
        }
      )
    ] }),
    /* @__PURE__ */ a("footer", { class: "detail", children: [
      "Saved in ",
      /* @__PURE__ */ a("code", { children: settings.configPath })
    ] })
  ] });
}
function Switch({ id, label, detail, on, onChange }) {
  return /* @__PURE__ */ a("label", { class: "card row", children: [
    /* @__PURE__ */ a("span", { class: "text", children: [
      /* @__PURE__ */ a("span", { class: "name", children: label }),
      /* @__PURE__ */ a("span", { class: "detail", children: detail })
    ] }),
    /* @__PURE__ */ a(
      "input",
      {
        id,
        type: "checkbox",
        role: "switch",
        checked: on,
        onChange: (event) => {
          onChange(event.currentTarget.checked);
        }
      }
    )
  ] });
}
function Apps({ apps, edit }) {
  const [picking, setPicking] = s(false);
  const save = ({ id, name, access }) => {
    edit({ setApp: { id, name, access } });
  };
  return /* @__PURE__ */ a("section", { "aria-labelledby": "apps", children: [
    /* @__PURE__ */ a("div", { class: "heading", children: [
      /* @__PURE__ */ a("div", { children: [
        /* @__PURE__ */ a("h2", { id: "apps", children: "Pre-authorized apps" }),
        /* @__PURE__ */ a("p", { class: "detail", children: "Every agent may use these without asking, and can reach your files through them." })
      ] }),
      /* @__PURE__ */ a(
        "button",
        {
          id: "add",
          onClick: () => {
            setPicking(true);
          },
          children: "Add app\u2026"
        }
      )
    ] }),
    /* @__PURE__ */ a("ul", { class: "card", children: [
      apps.map((app) => /* @__PURE__ */ a("li", { "data-app": app.id, children: [
        /* @__PURE__ */ a("div", { class: "row", children: [
          /* @__PURE__ */ a(AppIdentity, { app }),
          /* @__PURE__ */ a(
            LevelSelect,
            {
              app,
              onChange: (access) => {
                save({ ...app, access });
              }
            }
          ),
          /* @__PURE__ */ a(
            "button",
            {
              "aria-label": `Remove ${app.name}`,
              onClick: () => {
                edit({ removeApp: app.id });
              },
              children: "Remove"
            }
          )
        ] }),
        /* @__PURE__ */ a(AppNotes, { app })
      ] }, app.id)),
      apps.length === 0 && /* @__PURE__ */ a("li", { class: "empty", children: "None. Agents ask you for each app." })
    ] }),
    picking && /* @__PURE__ */ a(
      AppPicker,
      {
        added: apps.map((app) => app.id),
        onPick: save,
        onClose: () => {
          setPicking(false);
        }
      }
    )
  ] });
}
J(/* @__PURE__ */ a(Settings, {}), document.body);
