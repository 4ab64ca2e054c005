import Actions
import AggKit
import Model
import Preferences
import Rendering
import Screen

/// Whose profile to show.
enum ProfileRequest: Sendable, Hashable {
    case person(Person)
    /// The user's first account or, going round, the account after the one that is on show.
    case own(after: Person?)
}

/// A person's page, which covers the panes.
struct ProfileSheet: Sendable {
    let request: ProfileRequest
    /// `nil` until the library has said who the person is.
    var model: ProfileModel?
    var isLoading = true
    /// How far the user has moved down: first through the feeds, and then by scrolling the text under them.
    private var steps = 0

    init(_ request: ProfileRequest) { self.request = request }

    var selectedFeed: ProfileModel.FeedOffer? { feeds.isEmpty ? nil : feeds[min(steps, lastFeed)] }

    private var feeds: [ProfileModel.FeedOffer] { model?.feeds ?? [] }
    private var lastFeed: Int { max(feeds.count - 1, 0) }

    mutating func move(by key: ScreenAction, in context: Context) {
        let height = context.size.height - 2
        guard let destination = key.destination(from: steps, page: height - 1) else { return }
        let overflow = max(content(in: context).count - height, 0)
        steps = min(max(destination, 0), lastFeed + overflow)
    }

    /// Takes up which of the feeds are subscribed to.
    mutating func receive(_ places: [PlaceRow]) {
        let followed = Set(places.compactMap(\.feed).filter(\.isSubscribed).map(\.key))
        for (index, feed) in feeds.enumerated() { model?.feeds[index].isFollowed = followed.contains(feed.key) }
    }

    func lines(in context: Context) -> [Line] {
        let status = Line(isLoading ? "loading…" : "", .muted)
        let title = Chrome.title(model?.title ?? "Profile", status: status, width: context.size.width, isFocused: true)
        return [title] + content(in: context).dropFirst(max(steps - lastFeed, 0))
    }

    private func content(in context: Context) -> [Line] {
        guard let model else { return [] }
        let width = min(context.size.width - 2, context.settings[.textWidth])
        let sections = [
            model.headingLines(width: width, formatter: context.formatter).map { Line(" ") + $0 },
            feeds.map { feed in
                let line = Line(feed.title) + Line(feed.isFollowed ? "  followed" : "", .good)
                return Chrome.row(line, width: width, isSelected: feed == selectedFeed, isFocused: true)
            },
            model.aboutLines(width: width, destination: .terminal).map { Line(" ") + $0 },
        ]
        return sections.filter { !$0.isEmpty }.flatMap { [Line()] + $0 }
            + problem(with: model, width: width, in: context)
    }

    private func problem(with model: ProfileModel, width: Int, in context: Context) -> [Line] {
        if let failure = model.failure { return Chrome.message(failure.advised(by: context.advice), width: width) }
        return isLoading || model.profile != nil ? [] : Chrome.message(model.absence, style: .muted, width: width)
    }
}
