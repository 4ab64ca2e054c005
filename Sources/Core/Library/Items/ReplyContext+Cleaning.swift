import AggKit
import Markup

extension ReplyContext {
    /// The context as it is stored, or `nil` if it would say nothing.
    ///
    /// - Parameter words: The opening of the parent, as plain text.
    init?(storyTitle: String?, words: String?) {
        guard storyTitle != nil || words != nil else { return nil }
        self.init(story: storyTitle, parent: words.map { Body($0, format: .text) })
    }

    /// The context with safe single lines, and with only the opening words of the parent.
    var cleaned: ReplyContext? {
        let words = OpeningWords.of(Item(id: "", body: parent))
        return ReplyContext(storyTitle: Item.cleanLine(story, limit: 500), words: words)
    }

    /// The context for a file that leaves this device. The parent may be a private post although the reply is public.
    var withoutParent: ReplyContext? { ReplyContext(storyTitle: story, words: nil) }
}
