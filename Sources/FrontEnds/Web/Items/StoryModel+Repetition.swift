import Actions
import AggKit
import Markup
import Model

extension StoryModel {
    /// Which of an item's title and text only repeats the other, and so need not be shown.
    enum Repetition {
        /// The title was made of the text's opening words, as it is for a post that was given none.
        case title
        /// The feed gave the headline again for want of a text.
        case text
    }

    /// The library does not say whether a title was given or made up, so this is judged from the words.
    var repetition: Repetition? {
        let story = headingItem
        let title = story.title.lettersAndDigits
        guard side != .article, !title.isEmpty else { return nil }
        let spans = text.spans
        if spans.lettersAndDigits.elementsEqual(title) { return isBareHeadline(spans) ? .text : .title }
        let isCutOff = story.title.hasSuffix("…") || story.title.hasSuffix("...")
        if isCutOff, spans.lettersAndDigits.starts(with: title) { return .title }
        // A social network's post may go on with a quotation or a poll, or begin with its content warning.
        guard !story.key.isOfFeed, case .paragraph(let opening) = text.blocks.first else { return nil }
        return opening.lettersAndDigits.elementsEqual(title) ? .title : nil
    }

    /// Whether a feed's text is plain words without a final stop. A post has a stop, an emoji, a link or a picture.
    private func isBareHeadline(_ spans: [RichText.Span]) -> Bool {
        let story = headingItem
        let isPlain = text.blocks.count == 1 && spans.allSatisfy { $0.text != nil && $0.link == nil }
        let endsInWord = story.title.last.map { $0.isLetter || $0.isNumber } == true
        return story.key.isOfFeed && isPlain && endsInWord
    }
}

extension String {
    /// What is left to compare, since a title has lost its text's line breaks and markup.
    fileprivate var lettersAndDigits: String { filter { $0.isLetter || $0.isNumber } }
}

extension [RichText.Span] {
    fileprivate var lettersAndDigits: some Sequence<Character> { lazy.compactMap(\.text).flatMap(\.lettersAndDigits) }
}
