#[ownership(atomic)]
pub trait Source<Key> {
    type Row;
    type Rows: Iterator<Item = Self::Row>;

    fn rows(&self, key: Key) -> Self::Rows;

    fn title(&self) -> Strong<Text>;

    #[cfg(feature = "dump")]
    fn dump<W>(&self, to: W);
}
