use crate::Result;
use crate::apps::Program;

pub trait Clipboard {
    /// `None` when the clipboard holds no text.
    fn read_text(&mut self) -> Result<Option<String>>;

    fn write_text(&mut self, text: &str) -> Result<()>;

    /// Sets aside all formats on the clipboard and offers `text` to `reader` alone, until
    /// [`Self::end_loan`]. False, with nothing changed, if the content could not be set aside whole.
    fn lend(&mut self, text: &str, reader: &Program) -> Result<bool>;

    fn loan_was_read(&mut self) -> bool;

    /// Puts back what was set aside, unless someone has copied something since.
    fn end_loan(&mut self) -> Result<()>;
}
