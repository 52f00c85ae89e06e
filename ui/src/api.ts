import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Answer, AppView, Edit, QuestionView, SettingsView } from "./types";

export const api = {
  settings: (): Promise<SettingsView> => invoke("settings"),
  installedApps: (): Promise<AppView[]> => invoke("installed_apps"),
  editConfig: (edit: Edit): Promise<null> => invoke("edit_config", { edit }),
  resume: (): Promise<null> => invoke("resume"),
  onChange: (handler: () => void): Promise<() => void> => listen("changed", handler),
  question: (): Promise<QuestionView | null> => invoke("question"),
  answer: (answer: Answer): Promise<null> => invoke("answer", { answer }),
};
