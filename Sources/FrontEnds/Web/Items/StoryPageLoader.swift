import Actions
import AggKit
import Host
import Markup
import Model
import Preferences

/// A side of an item as its pane shows it.
struct StoryPage {
    var model: StoryModel
    /// Seconds played, by address.
    var positions: [String: Int] = [:]
    /// Whether it is only shown beside the selected row, and has not been opened.
    var isPreview = false
}

/// Loads a side of an item. Unlike a terminal, a page cannot show a cached thread first and a fresh one later.
struct StoryPageLoader {
    /// The timeout in seconds for a fresh thread, when there is a cached copy to show instead.
    private static let freshThreadTimeout: Double = 3

    let host: Aggregator
    let settings: Settings
    /// Whether the script will ask for a thread that is not kept, so that the post need not wait for it.
    var defersMissingThread = false

    private var prefersArticles: Bool { settings[.openLinks] == .reader }

    func page(for request: StoryRequest) async throws -> StoryPage {
        try await page(showing: model(for: request), for: request)
    }

    /// The page as far as the library alone can give it. No site is asked.
    func storedPage(for request: StoryRequest) async throws -> StoryPage {
        let loader = StoryLoader(host: host, prefersArticles: prefersArticles) { _ in }
        return try await page(showing: host.withoutNetwork { try await loader.load(request) }, for: request)
    }

    private func page(showing loaded: StoryModel, for request: StoryRequest) async throws -> StoryPage {
        var model = loaded
        if model.side != .article, !model.text.hasContentWarning, model.story.videoStill == nil {
            model.text = model.text.illustrated(by: (model.thread?.story ?? model.story).item)
        }
        let players = model.text.media.filter { $0.kind != .image }.compactMap(\.address)
        let positions = try await host.playback.positions(in: players + model.story.files.map(\.url))
        return StoryPage(model: model, positions: positions, isPreview: request.side == .preview)
    }

    private func model(for request: StoryRequest) async throws -> StoryModel {
        let (copies, continuation) = AsyncStream<StoryModel>.makeStream()
        var loader = StoryLoader(host: host, prefersArticles: prefersArticles) {
            continuation.yield($0)
        }
        loader.fetchesMissingThread = !defersMissingThread
        let loading = Task { [loader] in
            defer { continuation.finish() }
            return try await loader.load(request)
        }
        guard var copy = await copies.first(where: { $0.thread != nil }) else { return try await loading.value }
        if let fresh = await host.clock.result(of: loading, within: Self.freshThreadTimeout) { return try fresh.get() }
        copy.notices.append(Notice("The site is slow, so this is the copy kept from before. Refresh it in a moment."))
        return copy
    }
}
