import Actions
import AggKit
import FoundationEssentials
import HTTPServer
import Host
import Hypertext
import Model
import Rendering
import Support

/// The subscriptions, their health, and the forms that change them.
struct FeedPages: Handlers {
    static let routes =
        [
            get("feeds", list),
            get("feeds/add", addForm),
            get("feeds/edit", editForm),
            get("feeds/unsubscribe", removalForm),
            get("feeds/export", export),
        ] + RecipePages.routes

    let context: RequestContext

    static func address(of feed: Feed) -> Href { Href("feeds", "edit").with("id", feed.key.alias) }

    static func addressToConfirmRemoval(of feed: Feed) -> Href {
        Href("feeds", "unsubscribe").with("id", feed.key.alias)
    }

    private func list() async throws -> RouteResult {
        let feeds = try await host.subscriptions.all().sortedByTitle
        let activity = try await host.subscriptions.activity()
        let now = host.clock.now
        let standings = feeds.map { FeedStanding($0, activity: activity[$0.key], now: now) }
        let troubles = try await connectionTroubles()
        return Sheet("Feeds", in: context).screen(following: [.subscriptions, .health]) {
            HTML.div(.class("actions")) {
                Button("Add or import", icon: .add, style: .primary).link(to: Href("feeds", "add"))
                Button("Export as OPML", icon: .download).link(to: Href("feeds", "export"), isDownload: true)
            }
            for trouble in troubles { Notice(trouble).banner }
            feeds.unknownHealthNotice.map { Notice($0).banner }
            firstFetches(of: feeds)
            if feeds.isEmpty {
                Prose.hint("You have no subscriptions yet.")
            } else {
                FeedList(standings, in: context).html
            }
        }
    }

    /// How far the fetching of new feeds has come, as after an import.
    private func firstFetches(of feeds: [Feed]) -> HTML? {
        let waiting = feeds.count(where: \.awaitsFirstFetch)
        guard waiting > 0, !host.isOffline else { return nil }
        return HTML.label(.class("banner fetching")) {
            "Fetching new feeds: \(waiting) to go"
            HTML.progress(.value(String(feeds.count - waiting)), .maximum(feeds.count))
        }
    }

    private func connectionTroubles() async throws -> [AggError] {
        var troubles: [AggError] = []
        for connection in try host.connections.all() {
            guard let error = try await host.connections.status(of: connection).health.error else { continue }
            troubles.append(AggError(.failed, "The account `\(connection.name)` is not in step. \(error)"))
        }
        return troubles
    }

    private func addForm() -> RouteResult {
        // A phone's keyboard would cover the import's form.
        let isForImport = context["import"] != nil
        return Sheet("Add a feed", in: context).screen {
            Form(Href("feeds", "add")).stacked {
                Field("Website or feed address", name: "address")
                    .text(example: "example.org, or hn:show", isRequired: true, hasFocus: !isForImport)
                Field("Folders, with commas between them", name: "tags").text(example: "blogs, news/local")
                Button("Subscribe", style: .primary).submit
            }
            Sheet.section("Import") {
                Form(Href("feeds", "import")).stacked(.multipart) {
                    Field("A file from another program", name: "file").file
                    Prose.hint(
                        "OPML, a list of addresses, starred items, bookmarks, or the export of YouTube, Mastodon, "
                            + "Pocket or Instapaper. It may be zipped, and up to 10 MB.")
                    Button("Import", icon: .upload).submit
                }
            }
            Sheet.section("A page without a feed") {
                Prose.hint("Any list of posts, a changelog or a JSON API can be read by selectors.")
                HTML.div(.class("actions")) { Button("Subscribe to a page").link(to: RecipePages.address) }
            }
        }
    }

    private func editForm() async throws -> RouteResult {
        let feed = try await context.subscription()
        let fields = try FeedForm(feed).html(for: feed)
        let hasHeaders = try !host.subscriptions.headerNames(of: feed).isEmpty
        return Sheet(feed.title, in: context).screen {
            HTML.p(.class("hint")) { health(of: feed) }
            feed.state.error.map { Notice(AggError(.failed, $0)).banner }
            if feed.address.isLocal {
                Prose.hint("It runs a command or reads a file, so only `agg edit` on the server's machine changes it.")
            } else {
                fields
            }
            if hasHeaders {
                Prose.hint("It has request headers, which `agg edit` changes. An address on another site deletes them.")
            }
            HTML.div(.class("actions")) {
                Button("Show its items").link(to: Place.feed(feed.key).address)
                if feed.address.isPage {
                    Button("Edit its selectors").link(to: RecipePages.address.with("id", feed.key.alias))
                }
                if !feed.address.isLocal {
                    Button("Unsubscribe", style: .danger).post(
                        to: Form(Href("feeds", "remove"), ["id": feed.key.alias]))
                }
            }
        }
    }

    private func removalForm() async throws -> RouteResult {
        let feed = try await context.subscription()
        let warning = try await host.connections.warning(beforeRemoving: [feed])
        return Sheet("Unsubscribe from \(feed.title)?", in: context).screen {
            if let warning { HTML.p { warning } }
            Prose.hint("Your saved items here stay.")
            HTML.div(.class("actions")) {
                Button("Keep the feed").link(to: Place.feed(feed.key).address)
                Button("Unsubscribe", style: .danger).post(
                    to: Form(Href("feeds", "remove"), ["id": feed.key.alias, "confirmed": "yes"]))
            }
        }
    }

    private func export() async throws -> RouteResult {
        var response = ServerResponse(text: try await host.exporter.opml().text, type: "text/x-opml")
        response.headers["Content-Disposition"] = #"attachment; filename="agg.opml""#
        return .response(response)
    }

    private func health(of feed: Feed) -> HTML {
        let fetched = context.formatter.ago(feed.state.fetchedAt)
        let failures = feed.state.failures > 0 ? feed.state.failures.counting("failure") + " in a row" : nil
        return Prose.facts(
            Prose.name(feed.address.host), Prose.name(feed.server.map { "through " + $0 }),
            Prose.name(feed.typedTags.nonBlank),
            HTML(text: fetched.map { "fetched " + $0 } ?? "never fetched"), Prose.name(failures),
            Prose.name(feed.isPrivate ? "private" : nil),
            Prose.name(feed.state.isGone ? "gone for good" : nil), Prose.name(feed.isEnabled ? nil : "paused"))
    }
}

extension RequestContext {
    /// The subscription that the field `id` names.
    func subscription() async throws -> Feed {
        let key = try await host.subscriptions.key(named: required("id"))
        guard let feed = try await host.subscriptions.all().first(where: { $0.key == key }) else {
            throw AggError.notSubscribed
        }
        return feed
    }
}
