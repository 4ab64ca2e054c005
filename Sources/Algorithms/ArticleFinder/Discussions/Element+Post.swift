import Parsing

/// What the parts of a forum's post are.
extension Element {
    private static let trimmingWords: WordSet = """
        signature signatures postsignature sig postedit lastedit edited reactions controls actions toolbar
        """
    private static let trimmingPhrases = [["last", "edit"], ["expand", "link"], ["shrink", "link"]]
    private static let quotationWords: WordSet = "quote quotebox quotecontent"

    /// Whether the forum adds the element to a post: a signature, a note of an edit, or a row of buttons.
    var isPostTrimming: Bool {
        guard isBlock, name != "pre", parent?.name != "pre", parent?.name != "code" else { return false }
        return ElementNames(of: self).phrases.contains { phrase in
            phrase.last.map(Self.trimmingWords.contains) == true || Self.trimmingPhrases.contains(phrase.suffix(2))
        }
    }

    /// Whether the element quotes another post. Older forums use a `div` for that.
    var isQuotation: Bool {
        if name == "blockquote" { return true }
        guard name == "div" || name == "aside" else { return false }
        return classNames.contains { $0.plainWords.last.map(Self.quotationWords.contains) ?? false }
    }

    /// Whether it is a quotation that only a style sheet sets apart, and not part of one that is marked.
    var isUnmarkedQuotation: Bool {
        guard name != "blockquote", isQuotation, parent?.isQuotation != true else { return false }
        let searchedElements = 12
        return !descendants.prefix(searchedElements).contains { $0.name == "blockquote" }
    }
}
