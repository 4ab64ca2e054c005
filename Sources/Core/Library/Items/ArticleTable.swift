import AggKit
import Model
import SQLite

/// The text that was extracted from items' pages.
package struct ArticleTable<Access>: Table {
    let tables: Tables<Access>

    package func article(of key: ItemKey) throws -> Body? {
        let content = try database.text(
            "SELECT a.content FROM items i JOIN articles a ON a.item = i.id WHERE i.key = \(key)")
        return content.map { Body($0, format: .html) }
    }
}

extension ArticleTable where Access == ReadWrite {
    /// Keeps an article, which is then searched along with the item. Does nothing if the item has gone.
    package func store(_ article: Body, of key: ItemKey) throws {
        guard let id = try tables.items.id(of: key),
            let text = try database.integer("SELECT text FROM items WHERE id = \(id)")
        else { return }
        try database.run("INSERT OR REPLACE INTO articles (item, content) VALUES (\(id), \(article.content))")
        try database.run("UPDATE items SET text = \(tables.texts.renew(text)) WHERE id = \(id)")
        announce(.items)
    }
}
