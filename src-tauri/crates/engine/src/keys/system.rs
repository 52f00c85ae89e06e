//! Keys that act on the system on most desktops. A back end adds what this desktop has bound.

use xkeysym::Keysym;

use super::{Chord, Modifier};

impl Chord {
    pub fn acts_on_system(&self) -> bool {
        self.has(Modifier::Super) || self.plain_keys().any(|key| always_system(key) || self.makes_system(key))
    }

    fn makes_system(&self, key: Keysym) -> bool {
        let (control, alt) = (self.has(Modifier::Control), self.has(Modifier::Alt));
        match key {
            // Switch windows, close one, open its menu, run a command.
            Keysym::Tab | Keysym::ISO_Left_Tab | Keysym::space | Keysym::F1 | Keysym::F2 | Keysym::F4 => alt,
            Keysym::Escape => alt || control,
            // Log out, end the X server, lock, open a terminal, switch workspace or console.
            Keysym::Delete | Keysym::KP_Delete | Keysym::KP_Decimal | Keysym::BackSpace => control && alt,
            Keysym::l | Keysym::t | Keysym::Left | Keysym::Right | Keysym::Up | Keysym::Down => {
                control && alt
            }
            Keysym::KP_Divide | Keysym::KP_Multiply | Keysym::KP_Add | Keysym::KP_Subtract => control && alt,
            _ => control && alt && key.is_function_key(),
        }
    }
}

fn always_system(key: Keysym) -> bool {
    match key {
        Keysym::Print | Keysym::Sys_Req | Keysym::Mode_switch => true,
        Keysym::Caps_Lock | Keysym::Shift_Lock | Keysym::Num_Lock | Keysym::Scroll_Lock => true,
        Keysym::ISO_Left_Tab => false,
        _ => match key.raw() {
            // Dead keys.
            0xfe50..=0xfe6f | 0xfe80..=0xfe93 => false,
            // XKB's own actions (layout switches, mouse keys, ending the server), then media and power keys.
            0xfe00..=0xfeff | 0x1008_0000..=0x1008_ffff => true,
            _ => false,
        },
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SYSTEM: &[&[&str]] = &[
        &["alt", "tab"],
        &["option", "shift", "tab"],
        &["alt_r", "f4"],
        &["meta_l", "f2"],
        &["control", "alt", "del"],
        &["ctrl", "alt", "l"],
        &["ctrl", "alt", "f3"],
        &["win", "r"],
        &["cmd"],
        &["shift", "prtsc"],
        &["xf86poweroff"],
        &["terminate_server"],
    ];

    #[test]
    fn an_apps_own_shortcuts_are_not_system_keys() {
        for text in ["ctrl+s", "ctrl+Tab", "shift+Tab", "alt+f", "Escape", "F4", "ctrl+alt+m", "dead_acute"] {
            assert!(!Chord::parse(text).unwrap().acts_on_system(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn system_keys_are_known_however_spelt_or_ordered(
            names in prop::sample::select(SYSTEM).prop_map(<[_]>::to_vec).prop_shuffle(),
            capitals in any::<u64>(),
            separator in " ?\\+ ?",
        ) {
            let recase = |(index, c): (usize, char)| if capitals >> index & 1 == 1 { c.to_ascii_uppercase() } else { c };
            let text: String = names.join(&separator).char_indices().map(recase).collect();
            prop_assert!(Chord::parse(&text).unwrap().acts_on_system(), "{}", text);
        }
    }
}
