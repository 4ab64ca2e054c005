import Actions
import AggKit
import Imaging
import Model
import Rendering

/// One item in the story pane: which side of it is wanted, and what has come of that.
struct OpenStory: Sendable {
    private(set) var request: StoryRequest
    /// `nil` until a link has led to an item.
    var reading: Reading?
    /// What was last loaded.
    private(set) var model: StoryModel?
    private(set) var isLoading = true
    private(set) var failure: AggError?

    init(_ request: StoryRequest) {
        self.request = request
        if case .item(let target) = request.subject { reading = target.stored.map { Reading(story: $0) } }
    }

    /// The key of the item that was opened. A thread on show may be another copy's.
    var key: ItemKey? {
        guard case .item(let target) = request.subject else { return nil }
        return target.key
    }

    var isPreview: Bool { request.side == .preview }

    func isShowing(_ side: StoryRequest.Side) -> Bool {
        let isFirstThread = side == .thread(nil) && model?.discussionIndex == 0
        return failure == nil && (request.side == side || isFirstThread)
    }

    mutating func beginReloading(isFresh: Bool) {
        request.wantsFreshThread = isFresh
        isLoading = true
        failure = nil
    }

    mutating func receive(_ loaded: LoadedStory) {
        let model = loaded.model
        var next = Reading(story: model.thread?.story ?? model.story, body: model.text, thread: model.thread)
        next.pictureOutcomes = loaded.pictureSizes.mapValues(PictureOutcome.measured)
        if let side = model.textSide, !isPreview {
            next.keptProgress = (side, model.progress.flatMap { $0.side == side ? $0.fraction : nil } ?? 0)
        }
        if let reading, model.side == self.model?.side { next.resume(from: reading) }
        if case .link = request.subject { request.subject = .item(ItemTarget(model.story)) }
        if !isPreview { request.side = StoryRequest.Side(model.side) }
        reading = next
        self.model = model
        isLoading = model.isKeptCopy
        failure = model.failure
    }

    /// Ends the loading. A thread that is on show stays, and otherwise the pane shows the error.
    mutating func fail(_ error: AggError) {
        isLoading = false
        if reading?.thread == nil { failure = error }
    }
}

/// A side of an item, with the sizes of those of its pictures that are kept, by address.
struct LoadedStory: Sendable {
    var model: StoryModel
    var pictureSizes: [String: PixelSize] = [:]
}
