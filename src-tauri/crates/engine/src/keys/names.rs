//! From the name of one key to its keysym.

use std::sync::LazyLock;

use xkeysym::Keysym;

use crate::text::{close_matches, quoted};
use crate::{Error, Result};

/// Everyday names, and the keysyms that have more than one name. Written as [`fold`] leaves them.
const ALIASES: &[(&[&str], Keysym)] = &[
    (&["ctrl", "control", "ctl", "ctrlleft", "controlleft", "leftctrl", "lctrl"], Keysym::Control_L),
    (&["ctrlright", "controlright", "rightctrl", "rctrl"], Keysym::Control_R),
    (&["alt", "option", "opt", "altleft", "leftalt", "lalt", "metal"], Keysym::Alt_L),
    (&["altright", "rightalt", "ralt", "metar"], Keysym::Alt_R),
    (&["shift", "shiftleft", "leftshift", "lshift"], Keysym::Shift_L),
    (&["shiftright", "rightshift", "rshift"], Keysym::Shift_R),
    (&["super", "cmd", "command", "win", "windows", "meta", "logo", "hyper"], Keysym::Super_L),
    (&["altgr", "altgraph"], Keysym::ISO_Level3_Shift),
    (&["enter"], Keysym::Return),
    (&["esc"], Keysym::Escape),
    (&["del", "forwarddelete"], Keysym::Delete),
    (&["ins"], Keysym::Insert),
    (&["bksp"], Keysym::BackSpace),
    (&["spacebar"], Keysym::space),
    (&["pageup", "pgup"], Keysym::Page_Up),
    (&["pagedown", "pgdn", "pgdown"], Keysym::Page_Down),
    (&["kppageup"], Keysym::KP_Page_Up),
    (&["kppagedown"], Keysym::KP_Page_Down),
    (&["arrowup", "uparrow"], Keysym::Up),
    (&["arrowdown", "downarrow"], Keysym::Down),
    (&["arrowleft", "leftarrow"], Keysym::Left),
    (&["arrowright", "rightarrow"], Keysym::Right),
    (&["printscreen", "prtsc", "prtscn", "prtscr"], Keysym::Print),
    (&["contextmenu", "apps"], Keysym::Menu),
    (&["caps"], Keysym::Caps_Lock),
    (&["dash"], Keysym::minus),
    (&["equals"], Keysym::equal),
    (&["dot"], Keysym::period),
    (&["backtick", "backquote", "quoteleft"], Keysym::grave),
    (&["quote", "quoteright"], Keysym::apostrophe),
    (&["tilde"], Keysym::asciitilde),
    (&["volumeup"], Keysym::XF86_AudioRaiseVolume),
    (&["volumedown"], Keysym::XF86_AudioLowerVolume),
    (&["mute", "volumemute"], Keysym::XF86_AudioMute),
    (&["f11"], Keysym::F11),
    (&["f12"], Keysym::F12),
];

struct Named {
    name: String,
    folded: String,
    key: Keysym,
}

/// xkeysym maps only from keysym to name, so walk the ranges in which keysyms have names.
static NAMED: LazyLock<Vec<Named>> = LazyLock::new(|| {
    let ranges = [0x20..=0x20ff, 0xfd00..=0xffff, 0x0100_0100..=0x0100_28ff, 0x1008_fe00..=0x1008_ffff];
    let keys = ranges.into_iter().flatten().map(Keysym::new);
    keys.filter_map(|key| {
        let name = key.name()?.replacen("XK_", "", 1);
        Some(Named { folded: fold(&name), name, key })
    })
    .collect()
});

fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | ' ')).flat_map(char::to_lowercase).collect()
}

pub(super) fn keysym(name: &str) -> Result<Keysym> {
    if let Some(character) = character(name) {
        return Ok(if character == '\n' { Keysym::Return } else { Keysym::from_char(character) });
    }
    let folded = fold(name);
    let alias = || ALIASES.iter().find(|(names, _)| names.contains(&folded.as_str())).map(|&(_, key)| key);
    let exact = || NAMED.iter().find(|named| named.name == name);
    // Where names differ only in case, the small letter's sorts last.
    let any_case = || NAMED.iter().filter(|named| named.folded == folded).max_by_key(|named| &named.name);
    alias().or_else(|| exact().or_else(any_case).map(|named| named.key)).ok_or_else(|| unknown(name))
}

/// A key given as its own character, or as `U20AC`.
fn character(name: &str) -> Option<char> {
    let hex = name.strip_prefix(['U', 'u']).filter(|hex| hex.len() >= 4);
    let character = name.parse().ok().or_else(|| char::from_u32(u32::from_str_radix(hex?, 16).ok()?))?;
    let printable = !character.is_control() && Keysym::from_char(character) != Keysym::NoSymbol;
    (printable || matches!(character, '\n' | '\t')).then_some(character)
}

fn unknown(name: &str) -> Error {
    let aliases = ALIASES.iter().flat_map(|(names, _)| names.iter().copied());
    let names = aliases.chain(NAMED.iter().map(|named| named.name.as_str()));
    let close = close_matches(name, names.map(|name| (name, name.to_owned())));
    let close =
        if close.is_empty() { String::new() } else { format!(" Close matches: {}.", close.join(", ")) };
    Error::invalid(format!(
        "No key is called {}.{close} Give one chord, such as Return or ctrl+s; to write text, use type.",
        quoted(name)
    ))
}
