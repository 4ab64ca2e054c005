import Actions
import AggKit
import Hypertext
import Model
import Preferences
import Rendering
import Support

/// What there is to watch, listen to or download, which stands above an item's text.
struct ItemMedia {
    let story: StoredItem
    let addresses: TextWriter.Addresses

    var html: HTML {
        HTML {
            still
            for file in story.files { attachment(file) }
        }
    }

    /// A video's picture, as the link that plays it on its site.
    private var still: HTML? {
        guard let picture = story.videoStill.flatMap(addresses.picture), let link = story.externalLink else {
            return nil
        }
        let label = "Play on " + (WebAddress(link.text)?.site ?? "its site")
        return HTML.a(.class("still", Icon.play.className), .href(link), .newTab(), .aria("label", label)) {
            HTML.img(.source(picture), .alternative(""))
        }
    }

    private func attachment(_ file: Item.Attachment) -> HTML? {
        guard let address = Href(external: file.url) else { return nil }
        let name = WebAddress(file.url)?.segments.last.map(story.masking) ?? "Attachment"
        let facts = [file.bytes.map(StoryFormatter.size), file.seconds.map(StoryFormatter.duration)]
        let label = ([name.shortened(to: 40)] + facts).compactMap(\.self).joined(separator: " · ")
        let isVideo = file.likelyKind == "video"
        let start = addresses.playbackPositions[file.url]
        return HTML.div(.class("attachment")) {
            if file.isPlayable { TextWriter.player(of: file.url, isVideo: isVideo, from: start) }
            if file.isPlayable, !isVideo {
                // With the script, this button takes the place of the browser's own controls.
                HTML.button(.class("button primary scripted listen", Icon.play.className)) {
                    start == nil ? "Play" : "Resume"
                }
            }
            Button(label, icon: .download, style: .quiet, keys: [.download]).link(to: address)
        }
    }
}

extension StoredItem {
    /// The address of its picture, if the item is a video on another site.
    var videoStill: String? { isOnVideoSite ? item.image : nil }
}
