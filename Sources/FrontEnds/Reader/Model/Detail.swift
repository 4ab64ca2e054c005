import AggKit
import Imaging
import Markup
import Model
import Rendering

/// The pane that shows one story: its text, its article or one of its threads.
struct Detail: Sendable {
    enum Mode: Sendable, Hashable {
        /// What is stored already, shown as the cursor passes.
        case preview
        /// Whatever suits the story best.
        case natural
        case text, article
        /// By its place among the story's discussions.
        case thread(Int)
    }

    enum Subject: Sendable, Hashable {
        case story(StoredItem)
        case link(String)

        var key: ItemKey? {
            guard case .story(let story) = self else { return nil }
            return story.key
        }
    }

    var subject: Subject
    var mode: Mode
    /// `nil` until a link has led to a story.
    var reading: Reading?
    var isLoading = true
    var failure: AggError?
    var discussionCount = 0

    init(_ subject: Subject, mode: Mode) {
        self.subject = subject
        self.mode = mode
        if case .story(let story) = subject { reading = Reading(story: story) }
    }

    mutating func take(_ content: Content) {
        var next = Reading(story: content.story, body: content.body, thread: content.thread)
        next.pictureOutcomes = content.pictureSizes.mapValues(PictureOutcome.measured)
        if let reading, content.mode == mode { next.resume(from: reading) }
        if case .link = subject { subject = .story(content.story) }
        reading = next
        mode = content.mode
        discussionCount = content.discussionCount
        isLoading = content.isKeptCopy
    }
}

/// What was loaded for a ``Detail``.
struct Content: Sendable {
    /// What it turned out to be; never `natural`.
    var mode: Detail.Mode
    var story: StoredItem
    var body: RichText
    var thread: StoredThread?
    var discussionCount = 0
    /// Whether a fresh copy is on its way.
    var isKeptCopy = false
    var notice: String?
    /// Of the pictures that are kept, by address.
    var pictureSizes: [String: PixelSize] = [:]
}
