import AggKit
import Model
import Platform
import Support

extension ReaderState {
    mutating func download() {
        guard let story else { return }
        guard story.item.enclosure != nil || story.episode != nil else {
            notice = Notice("This story has nothing to download.")
            return
        }
        if downloads.add(story.key) { emit(.download(story)) }
    }

    mutating func finishDownload(of story: StoredItem, _ result: Result<Path, AggError>) {
        downloads.finish(story.key)
        switch result {
        case .success(let file):
            handle(.notice(Notice("Downloaded to \(file)")))
        case .failure(var error):
            error.problem = "\(story.title.shortened(to: 40)): \(error.problem)"
            notice = Notice(error)
        }
    }
}
