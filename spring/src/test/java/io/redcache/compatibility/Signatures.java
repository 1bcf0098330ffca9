package io.redcache.compatibility;

import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes what a compiled program can rely on in a class, one fact to a line. A member that moves to
 * a supertype gives the same line. Run it on a release's jars, with class names as arguments, to
 * list that release.
 */
public final class Signatures {
  private Signatures() {}

  public static void main(String[] classNames) throws ClassNotFoundException {
    for (String name : classNames) {
      of(Class.forName(name)).forEach(System.out::println);
    }
  }

  static List<String> of(Class<?> type) {
    if (!Modifier.isPublic(type.getModifiers())) {
      return List.of();
    }
    String kind =
        type.isInterface()
            ? "interface"
            : Modifier.isFinal(type.getModifiers()) ? "class" : "open class";
    Stream<String> facts =
        Stream.of(
                Stream.of(kind),
                Stream.of(kind).filter("open class"::equals).map(unused -> "class"),
                supertypes(type).map(supertype -> "is " + supertype.getName()),
                Stream.of(type.getFields())
                    .map(
                        field ->
                            "field "
                                + scope(field)
                                + field.getType().getName()
                                + " "
                                + field.getName()),
                Stream.of(type.getConstructors())
                    .map(constructor -> "new" + parameters(constructor)),
                Stream.of(type.getMethods()).filter(Signatures::isOurs).map(Signatures::method),
                Stream.of(type.getMethods())
                    .filter(method -> Modifier.isAbstract(method.getModifiers()) && isOurs(method))
                    .map(method -> "requires " + method.getName() + parameters(method)))
            .flatMap(lines -> lines);
    return facts.map(fact -> type.getName() + " " + fact).distinct().sorted().toList();
  }

  private static Stream<Class<?>> supertypes(Class<?> type) {
    return Stream.concat(
            Stream.<Class<?>>ofNullable(type.getSuperclass()),
            Stream.<Class<?>>of(type.getInterfaces()))
        .flatMap(parent -> Stream.<Class<?>>concat(Stream.of(parent), supertypes(parent)))
        .filter(parent -> parent != Object.class && !parent.getName().contains(".internal."));
  }

  private static boolean isOurs(Method method) {
    return method.getDeclaringClass().getName().startsWith("io.redcache.") && !method.isBridge();
  }

  private static String method(Method method) {
    return "method "
        + scope(method)
        + method.getGenericReturnType().getTypeName()
        + " "
        + method.getName()
        + parameters(method);
  }

  private static String parameters(Executable executable) {
    String thrown = names(executable.getGenericExceptionTypes());
    return "("
        + names(executable.getGenericParameterTypes())
        + ")"
        + (thrown.isEmpty() ? "" : " throws " + thrown);
  }

  private static String names(Type[] types) {
    return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", "));
  }

  private static String scope(Member member) {
    return Modifier.isStatic(member.getModifiers()) ? "static " : "";
  }
}
