use super::Door;
use crate::Result;
use crate::access::{Need, Permission};

impl Door<'_> {
    pub(crate) fn read_clipboard(&mut self) -> Result<Option<String>> {
        self.pass.grants.require(Need::Permission(Permission::ClipboardRead))?;
        let text = self.rig.desktop.read_text()?;
        self.pass.check().map(|()| text)
    }

    pub(crate) fn write_clipboard(&mut self, text: &str) -> Result<()> {
        self.pass.grants.require(Need::Permission(Permission::ClipboardWrite))?;
        self.rig.desktop.write_text(text)
    }
}
