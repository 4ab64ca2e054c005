import Support

extension RichText {
    /// The text with a mask in place of each of `tokens` in its words. Its links still lead where they did.
    package func masking(_ tokens: [String]) -> RichText {
        guard !tokens.isEmpty else { return self }
        var text = self
        text.maskedTokens = tokens
        text.blocks = blocks.masking(tokens)
        return text
    }
}

extension [RichText.Block] {
    fileprivate func masking(_ tokens: [String]) -> Self {
        map { block in
            switch block {
            case .paragraph(let spans): .paragraph(spans.masking(tokens))
            case .heading(let level, let spans): .heading(level: level, spans.masking(tokens))
            case .code(let spans): .code(spans.masking(tokens))
            case .quote(let blocks): .quote(blocks.masking(tokens))
            case .list(let items): .list(items.map { $0.masking(tokens) })
            case .definition(let blocks): .definition(blocks.masking(tokens))
            case .caption(let blocks): .caption(blocks.masking(tokens))
            case .disclosure(let disclosure): .disclosure(disclosure.masking(tokens))
            case .note(let label, let blocks): .note(label: label, blocks.masking(tokens))
            case .table(let table): .table(table.masking(tokens))
            case .rule: .rule
            }
        }
    }
}

extension [RichText.Span] {
    fileprivate func masking(_ tokens: [String]) -> Self {
        map { span in
            guard let text = span.text else { return span }
            return span.replacingText(with: text.masking(tokens))
        }
    }
}

extension RichText.ListItem {
    fileprivate func masking(_ tokens: [String]) -> Self { Self(label: label, blocks: blocks.masking(tokens)) }
}

extension RichText.Disclosure {
    fileprivate func masking(_ tokens: [String]) -> Self {
        Self(summary: summary.masking(tokens), blocks: blocks.masking(tokens), isSpoiler: isSpoiler)
    }
}

extension RichText.Table {
    fileprivate func masking(_ tokens: [String]) -> Self {
        let maskedRows = rows.map { cells in
            cells.map {
                Cell(blocks: $0.blocks.masking(tokens), isHeader: $0.isHeader, columns: $0.columns, rows: $0.rows)
            }
        }
        return Self(rows: maskedRows, columnCount: columnCount, headerRowCount: headerRowCount)
    }
}
