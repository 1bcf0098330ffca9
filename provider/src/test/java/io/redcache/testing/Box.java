package io.redcache.testing;

import java.io.Serializable;

/** A mutable key or value. */
public final class Box implements Serializable {
  private static final long serialVersionUID = 1L;

  private int content;

  public Box(int content) {
    this.content = content;
  }

  public void set(int content) {
    this.content = content;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Box box && box.content == content;
  }

  @Override
  public int hashCode() {
    return content;
  }

  @Override
  public String toString() {
    return "Box " + content;
  }
}
