// Made by scripts/generate from the Rust types. Edit them there.

export type Access = "view" | "click" | "full";

export type Permission = "clipboard_read" | "clipboard_write" | "system_keys";

export type PreauthorizedApp = { id: string,
/**
 * For people who read the file. It identifies nothing.
 */
name: string, access: Access, };

export type Edit = { "enabled": boolean } | { "setApp": PreauthorizedApp } | { "removeApp": string } | { "setPermission": [Permission, boolean] } | { "pixelValidation": boolean };

export type Answer = {
/**
 * App ids with their levels.
 */
apps: Array<[string, Access]>, permissions: Array<Permission>,
/**
 * Also pre-authorize it all for later sessions.
 */
always: boolean, };

export type AppView = { id: string, name: string,
/**
 * A `data:` URL.
 */
icon: string | null, access: Access, warnings: Array<string>,
/**
 * The other apps that come with it.
 */
includes: Array<string>, installed: boolean, };

export type PermissionView = { id: Permission, label: string, explanation: string, allowed: boolean, };

export type SettingsView = { enabled: boolean,
/**
 * Why the config file cannot be used.
 */
problem: string | null,
/**
 * Why the emergency stop is on.
 */
stopped: string | null, pixelValidation: boolean, apps: Array<AppView>, permissions: Array<PermissionView>, configPath: string, };

export type QuestionView = { client: string, reason: string, apps: Array<AppView>, permissions: Array<PermissionView>, filesWarning: string,
/**
 * Set where allowing would also lift the emergency stop.
 */
resumeWarning: string | null, };
