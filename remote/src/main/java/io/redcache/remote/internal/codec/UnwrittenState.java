package io.redcache.remote.internal.codec;

import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Set;

/** Finds out whether Java serialization may leave out some of an object's state. */
final class UnwrittenState extends ObjectOutputStream {
  private static final Set<String> OWN_FORM =
      Set.of("writeObject", "readResolve", "serialPersistentFields");

  private boolean possible;

  private UnwrittenState() throws IOException {
    super(OutputStream.nullOutputStream());
  }

  static boolean isPossibleIn(Object object) {
    try (UnwrittenState stream = new UnwrittenState()) {
      stream.writeObject(object);
      return stream.possible;
    } catch (IOException e) {
      return true;
    }
  }

  @Override
  protected void annotateClass(Class<?> type) {
    // The JDK's classes write all that their equals uses.
    for (Class<?> each = type; each != null && !isOfJdk(each); each = each.getSuperclass()) {
      possible |= !each.isEnum() && choosesWhatToWrite(each);
    }
  }

  private static boolean isOfJdk(Class<?> type) {
    return type.getName().startsWith("java.");
  }

  private static boolean choosesWhatToWrite(Class<?> type) {
    for (Field field : type.getDeclaredFields()) {
      boolean skipped =
          Modifier.isTransient(field.getModifiers()) || !Serializable.class.isAssignableFrom(type);
      if (Modifier.isStatic(field.getModifiers()) ? OWN_FORM.contains(field.getName()) : skipped) {
        return true;
      }
    }
    return Externalizable.class.isAssignableFrom(type)
        || Arrays.stream(type.getDeclaredMethods())
            .anyMatch(method -> OWN_FORM.contains(method.getName()));
  }
}
