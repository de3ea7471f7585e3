import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.select.Collector;
import org.jsoup.select.Evaluator;
import org.jsoup.select.QueryParser;

/**
 * JOB FOLDER OUTPUT: pages to N-Triples. Selectors are parsed once, pages run on all cores, and
 * triples are plain text with no RDF library.
 */
public class TunedJsoup {
    static final String BASE = "https://site.example/";
    static final String TYPE = " <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> ";
    static final int FLUSH_AT = 1 << 16;

    record Field(String predicate, Evaluator selector, String attribute) {}

    record Kind(Evaluator selector, String link, String type, Field[] fields) {}

    static String term(String name) {
        return " <" + BASE + "ns#" + name + "> ";
    }

    static Field field(String name, String selector, String attribute) {
        return new Field(term(name), selector == null ? null : QueryParser.parse(selector), attribute);
    }

    static Kind kind(String selector, String type, Field... fields) {
        return new Kind(QueryParser.parse(selector), term(type.toLowerCase()), term(type), fields);
    }

    static List<Kind> job(String name) {
        Field text = field("text", null, null), link = field("link", "a", "href");
        return switch (name) {
            case "listing" -> List.of(kind("article.card", "Product",
                field("name", ".title", null), field("summary", ".summary", null),
                field("price", ".price", null), link));
            case "table" -> List.of(kind("#stations tr:has(td)", "Station",
                field("code", "td:nth-child(1)", null), field("name", "td:nth-child(2)", null),
                field("riders", "td:nth-child(3)", null), field("km", "td:nth-child(4)", null),
                field("opened", "td:nth-child(5)", null), link));
            case "articles" -> List.of(
                kind("a[href]", "Link", field("label", null, null), field("target", null, "href")),
                kind("h1, h2, h3", "Heading", field("title", null, null)),
                kind("p", "Paragraph", text));
            case "patterns" -> List.of(
                kind("p:contains(harbour)", "Mention", text),
                kind("p:matches(\\b\\d{4}\\b)", "Year", text),
                kind("a:containsOwn(zürich)", "Place", text),
                kind("span:matchesOwn(\"\\w+\")", "Quote", text),
                kind("h3:has(a[href~=^/202\\d/])", "Recent", text));
            default -> throw new IllegalArgumentException("no job named " + name);
        };
    }

    public static void main(String[] arguments) throws Exception {
        // Newer versions of jsoup keep state in an evaluator, so each thread has its own.
        ThreadLocal<List<Kind>> kinds = ThreadLocal.withInitial(() -> job(arguments[0]));
        try (Stream<Path> pages = Files.list(Path.of(arguments[1]));
                OutputStream output = Files.newOutputStream(Path.of(arguments[2]))) {
            pages.toList().parallelStream().forEach(page -> {
                try {
                    convert(page, kinds.get(), output);
                } catch (Exception error) {
                    throw new IllegalStateException(page.toString(), error);
                }
            });
        }
    }

    static void convert(Path file, List<Kind> kinds, OutputStream output) throws Exception {
        String page = "<" + BASE + file.getFileName();
        Element document = Jsoup.parse(Files.readString(file));
        StringBuilder lines = new StringBuilder(FLUSH_AT);
        int count = 0;
        for (Kind kind : kinds) {
            for (Element element : Collector.collect(kind.selector, document)) {
                String subject = page + "#h2r-" + ++count + ">";
                lines.append(page).append('>').append(kind.link).append(subject).append(" .\n");
                lines.append(subject).append(TYPE).append(kind.type).append(".\n");
                for (Field field : kind.fields) {
                    Element found =
                        field.selector == null ? element : Collector.findFirst(field.selector, element);
                    String value = field.attribute == null ? found.text() : found.attr(field.attribute);
                    lines.append(subject).append(field.predicate).append('"');
                    lines.append(escaped(value)).append("\" .\n");
                }
                if (lines.length() > FLUSH_AT) flush(lines, output);
            }
        }
        flush(lines, output);
    }

    static String escaped(String text) {
        return text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r");
    }

    static void flush(StringBuilder lines, OutputStream output) throws Exception {
        byte[] bytes = lines.toString().getBytes(StandardCharsets.UTF_8);
        lines.setLength(0);
        synchronized (output) {
            output.write(bytes);
        }
    }
}
