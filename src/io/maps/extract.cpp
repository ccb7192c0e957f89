// The only file that knows libosmium, which is slow to compile.

#include "io/maps/extract.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <fstream>
#include <memory>
#include <new>
#include <set>
#include <string>
#include <utility>

#include <expat.h>
#include <osmium/io/pbf_input.hpp>
#include <osmium/io/xml_input.hpp>

#include <gpusssp/error.hpp>

#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

using ObjectKey = std::pair<osmium::item_type, OsmId>;

bool is_pbf(Input& input) {
  const std::string_view start = input.peek(32);
  return start.starts_with('\0') && start.find("OSMHeader") != std::string_view::npos;
}

/// JOSM keeps what its user has deleted, under an attribute that libosmium does not report.
std::set<ObjectKey> deleted_in_editor(const std::string& path) {
  std::set<ObjectKey> deleted;
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreate(nullptr), XML_ParserFree);
  XML_SetUserData(parser.get(), &deleted);
  XML_SetStartElementHandler(parser.get(), [](void* found, const char* element, const char** pair) {
    std::vector<Tag> all;
    for (; *pair != nullptr; pair += 2) {
      all.push_back({pair[0], pair[1]});
    }
    if (const Tags attributes{all}; attributes("action") == "delete") {
      static_cast<std::set<ObjectKey>*>(found)->emplace(osmium::char_to_item_type(*element),
                                                        parse<OsmId>(attributes("id")).value_or(0));
    }
  });
  // Whatever is wrong with the text, libosmium is going to say.
  std::ifstream file(path, std::ios::binary);
  for (std::array<char, 1 << 16> text{}; file.read(text.data(), text.size()).gcount() > 0;) {
    XML_Parse(parser.get(), text.data(), static_cast<int>(file.gcount()), XML_FALSE);
  }
  return deleted;
}

/// A file that can be read again and again.
class MapFile {
 public:
  MapFile(Input& input, const ReadOptions& options)
      : options_(options),
        is_pbf_(is_pbf(input)),
        is_edited_(!is_pbf_ && input.peek(4096).find("JOSM") != std::string_view::npos),
        descriptor_(std::move(input).into_file(options.stop)),
        // By this name, libosmium takes no path for a URL.
        path_(concat("/proc/self/fd/", descriptor_.get())),
        deleted_(is_edited_ ? deleted_in_editor(path_) : std::set<ObjectKey>()),
        // Its default pool would not survive a fork.
        pool_(static_cast<int>(thread_count(options.threads))) {}

  /// Calls `take(object)` for each one of these kinds. This is one of two passes.
  template <class Take>
  void read(osmium::osm_entity_bits::type kinds, const Take& take) {
    osmium::io::Reader reader(osmium::io::File(path_, is_pbf_ ? "pbf" : "xml"), kinds,
                              osmium::io::read_meta::no, pool_);
    if (reader.header().has_multiple_object_versions()) {
      throw InputError("this holds a map's changes or history, and not a map");
    }
    while (const osmium::memory::Buffer buffer = reader.read()) {
      if (options_.stop.stop_requested()) {
        throw Interrupted();
      }
      for (const osmium::OSMObject& object : buffer.select<osmium::OSMObject>()) {
        if (object.visible() && !deleted_.contains({object.type(), object.id()})) {
          take(object);
        }
      }
      if (options_.progress) {
        options_.progress((done_ + reader.offset()) / 2, reader.file_size());
      }
    }
    // libosmium takes zeros, such as an unfinished download leaves, for the end.
    if (reader.offset() != reader.file_size()) {
      throw osmium::io_error(
          concat("its data ends at byte ", reader.offset(), " of ", reader.file_size()));
    }
    done_ += reader.offset();
  }

 private:
  const ReadOptions& options_;
  bool is_pbf_;
  bool is_edited_;
  Descriptor descriptor_;
  std::string path_;
  std::set<ObjectKey> deleted_;
  osmium::thread::Pool pool_;
  std::uint64_t done_ = 0;
};

class Extractor {
 public:
  explicit Extractor(const Traveller& traveller) : traveller_(traveller) {}

  Extract read(MapFile& file) && {
    namespace bits = osmium::osm_entity_bits;
    file.read(bits::way | bits::relation, [&](const osmium::OSMObject& object) {
      if (object.type() == osmium::item_type::way) {
        add_way(static_cast<const osmium::Way&>(object));
      } else {
        add_relation(static_cast<const osmium::Relation&>(object));
      }
    });
    // Extracts that were joined repeat the ways along their borders.
    std::vector<Extract::Way>& ways = extract_.ways;
    std::ranges::sort(ways, {},
                      [](const Extract::Way& way) { return std::pair(way.id, way.begin); });
    ways.erase(std::ranges::unique(ways, {}, &Extract::Way::id).begin(), ways.end());
    number_nodes();
    file.read(bits::node, [&](const osmium::OSMObject& object) {
      add_node(static_cast<const osmium::Node&>(object));
    });
    return std::move(extract_);
  }

 private:
  struct Mention {
    OsmId id;
    std::size_t position;
    /// Some files give it with the way.
    osmium::Location location;
  };

  static Place place_of(osmium::Location location) {
    return location.valid() ? Place{location.lon(), location.lat()} : Place();
  }

  Tags tags_of(const osmium::OSMObject& object) {
    tags_.clear();
    for (const osmium::Tag& tag : object.tags()) {
      tags_.push_back({tag.key(), tag.value()});
    }
    return {tags_};
  }

  void add_way(const osmium::Way& way) {
    if (const std::optional street = traveller_.street(tags_of(way))) {
      const std::size_t begin = mentions_.size();
      for (const osmium::NodeRef& node : way.nodes()) {
        if (mentions_.size() == begin || mentions_.back().id != node.ref()) {
          mentions_.push_back({node.ref(), mentions_.size(), node.location()});
        }
      }
      extract_.ways.push_back({way.id(), *street, begin, mentions_.size()});
    }
  }

  void add_relation(const osmium::Relation& relation) {
    const std::optional rule = traveller_.restriction(tags_of(relation));
    if (!rule) {
      return;
    }
    Extract::Relation& added = extract_.restrictions.emplace_back(Extract::Relation{*rule});
    for (const osmium::RelationMember& member : relation.members()) {
      const std::string_view role = member.role();
      const bool is_way = member.type() == osmium::item_type::way;
      if (role == "via") {
        (is_way ? added.via_ways : added.via_nodes).push_back(member.ref());
      } else if (is_way && (role == "from" || role == "to")) {
        (role == "from" ? added.from : added.to).push_back(member.ref());
      }
    }
  }

  void number_nodes() {
    std::vector mentions = std::exchange(mentions_, {});
    std::ranges::sort(mentions, {}, &Mention::id);
    extract_.way_nodes.resize(mentions.size());
    std::vector<OsmId>& ids = extract_.node_ids;
    for (const Mention& mention : mentions) {
      if (ids.empty() || ids.back() != mention.id) {
        ids.push_back(mention.id);
        extract_.places.push_back(place_of(mention.location));
      }
      extract_.way_nodes[mention.position] = static_cast<Extract::Node>(ids.size() - 1);
    }
    if (ids.size() >= no_vertex) {
      throw InputError("the map's streets have 2^32 nodes or more");
    }
  }

  void add_node(const osmium::Node& node) {
    // In a sorted file it is the next one, or comes before that.
    const std::vector<OsmId>& ids = extract_.node_ids;
    if ((next_ < ids.size() && ids[next_] < node.id()) ||
        (next_ > 0 && ids[next_ - 1] >= node.id())) {
      next_ = std::ranges::lower_bound(ids, node.id()) - ids.begin();
    }
    if (next_ == ids.size() || ids[next_] != node.id()) {
      return;
    }
    extract_.places[next_] = place_of(node.location());
    if (const std::optional obstacle =
            node.tags().empty() ? std::nullopt : traveller_.obstacle(tags_of(node))) {
      extract_.obstacles[static_cast<Extract::Node>(next_)] = *obstacle;
    }
    ++next_;
  }

  const Traveller& traveller_;
  Extract extract_;
  std::vector<Mention> mentions_;
  std::vector<Tag> tags_;
  std::size_t next_ = 0;
};

}  // namespace

bool is_map(Input& input) {
  const std::string_view start = input.peek(2048);
  const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  const bool is_xml = first != std::string_view::npos && start[first] == '<';
  return is_xml ? start.find("<osm") != std::string_view::npos : is_pbf(input);
}

Extract read_extract(Input& input, const Traveller& traveller, const ReadOptions& options) {
  // A failed download often leaves nothing, or a web page.
  if (!is_map(input)) {
    throw InputError(
        concat("this is no OpenStreetMap file, in PBF or XML; it ",
               input.available(1) == 0 ? "is empty" : "starts with " + quote(input.peek(64))));
  }
  MapFile file(input, options);
  const auto damaged = [](const std::exception& error) {
    return InputError(concat("the map is damaged or cut off: ", printable(error.what())));
  };
  try {
    return Extractor(traveller).read(file);
  } catch (const osmium::io_error& error) {
    throw damaged(error);
  } catch (const protozero::exception& error) {
    throw damaged(error);
  } catch (const std::range_error& error) {  // an id or a coordinate
    throw damaged(error);
  } catch (const std::logic_error& error) {  // a timestamp, or a tag that is too long
    throw damaged(error);
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
}

}  // namespace gpusssp::detail::io
